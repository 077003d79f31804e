import type { Command } from 'commander'
import { Refusal } from '#shared/errors.ts'
import { UNDOING, type UndoReport } from '#shared/run/changes.ts'
import { EXIT, print, printJson, say } from './output.ts'
import type { Session } from './session.ts'

const under = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : []

const filesText = ({ files }: UndoReport): string[] => files.map(({ path, does }) => `${path} ${UNDOING[does]}.`)

export function addUndoCommand(program: Command, session: Session): void {
  program
    .command('undo')
    .description('put back the files that a run saved, where nothing since is lost by that')
    .argument('<run>')
    .option('--dry-run', 'only say what would be put back, and what cannot be')
    .option('--partly', 'put back the other files, even if one has to stay as it is')
    .action(async (run: string, { dryRun, partly = false }: { dryRun?: boolean; partly?: boolean }) => {
      const { service, wantsJson } = session
      const foreseen = await service.runs.changes.foresee(run)
      const { files, blocked, stays } = foreseen
      const kept = under('These cannot be taken back:', stays)
      if (dryRun && wantsJson) return printJson(foreseen)
      if (dryRun) return print([...kept, ...blocked, ...under('If it is undone:', filesText(foreseen))].join('\n'))
      if (kept.length > 0) say(kept.join('\n'))
      if (blocked.length > 0 && files.length > 0 && !partly)
        throw new Refusal(`Nothing was undone. ${blocked.join(' ')} To put back the other files, add --partly.`)

      const done = await service.runs.changes.undo(run, partly)
      if (done.blocked.length > 0) say(done.blocked.join('\n'))
      if (wantsJson) printJson(done)
      else print(filesText(done).join('\n'))
      session.exitCode = done.blocked.length > blocked.length ? EXIT.failed : EXIT.done
    })
}
