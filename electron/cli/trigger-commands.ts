import type { Command } from 'commander'
import type { TriggerListing } from '#shared/api/triggers.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { TRIGGER_FOLDER } from '#shared/triggers/file.ts'
import { backlogHeading, missedText } from '#shared/triggers/missed.ts'
import { momentIn } from '#shared/triggers/zones.ts'
import { loadTrigger } from '../workspace/trigger-files.ts'
import { openTerminal } from './asking.ts'
import { canAsk } from './keyboard.ts'
import { print, printJson, say, table } from './output.ts'
import type { Session } from './session.ts'

const MOST_FILES_NAMED = 20

const local = (time: string | null): string => (time === null ? '' : momentIn(Date.parse(time)))

function triggersText(triggers: TriggerListing[]): string {
  const rows = triggers.map(({ name, workflow, enabled, when, next, last, runs: [run] }) => [
    name,
    workflow ?? '',
    enabled ? 'on' : 'off',
    when,
    local(next),
    run ? `${local(last)}, ${run.status}${run.late ? ', late' : ''}` : '',
  ])
  const notes = triggers.flatMap(({ name, notice, problems, missed, deliveries: [latest] }) =>
    [
      ...(notice ? [notice] : []),
      ...problems,
      ...missed.slice(0, 1).map((miss) => `Missed ${missedText(miss)}`),
      ...(latest?.isRefused ? [`Refused a request on ${local(latest.time)}. ${latest.outcome}`] : []),
    ].map((note) => `${name}: ${note}`),
  )
  return `${table([['Worker', 'Workflow', 'State', 'When', 'Next', 'Last'], ...rows])}\n\n${notes.join('\n')}`.trim()
}

function backlogText(files: string[]): string {
  const named = files.slice(0, MOST_FILES_NAMED).map((file) => `\n  ${file}`)
  const more = files.length > named.length ? `\n  and ${files.length - named.length} more` : ''
  return `${backlogHeading(files.length)}${named.join('')}${more}`
}

async function agreesToRun(): Promise<boolean> {
  const left = new AbortController()
  const { terminal, question } = openTerminal(left.signal)
  terminal.on('close', () => left.abort())
  try {
    for (;;) {
      const typed = (await question('Run or skip? ')).trim().toLowerCase()
      if (typed === 'run' || typed === 'skip') return typed === 'run'
    }
  } catch {
    throw new Refusal('The worker stays off.')
  } finally {
    terminal.close()
  }
}

export function addTriggerCommands(program: Command, session: Session): void {
  const trigger = program.command('worker').description('list the workers, and switch them on and off')

  function show(only?: string): void {
    const triggers = session.service.triggers.list(session.workspace).filter(({ name }) => name === (only ?? name))
    if (session.wantsJson) printJson(triggers)
    else if (triggers.length > 0) print(triggersText(triggers))
    else say(`There are no workers. Each is a file ${TRIGGER_FOLDER}/<name>/WORKER.md.`)
  }

  trigger
    .command('list', { isDefault: true })
    .description('list the workers, with their next, last and missed runs')
    .action(async () => {
      await session.service.clusters.syncWorkers(session.workspace).catch((error: unknown) => say(messageOf(error)))
      show()
    })

  trigger
    .command('on')
    .description('switch a worker on, as its file and its workflow are now')
    .argument('<name>')
    .option('--skip-backlog', 'pass over the files or mails that it has not run because it was switched off')
    .action(async (name: string, { skipBacklog = false }: { skipBacklog?: boolean }) => {
      const { workspace, service } = session
      const backlog = await service.triggers.backlog(workspace, name)
      if (backlog.length > 0) say(backlogText(backlog))
      const mayAsk = backlog.length > 0 && canAsk()
      const skips = skipBacklog || (mayAsk && !(await agreesToRun()))
      await service.triggers.switchOn(workspace, name, skips)
      if (backlog.length > 0) say(`The worker ${skips ? 'skips' : 'runs'} ${backlog.length === 1 ? 'it' : 'them'}.`)
      show(name)
      if (!session.wantsJson)
        say(
          loadTrigger(workspace, name).isOnCluster
            ? 'It runs while a runner is up.'
            : 'It runs while the app or `stepwell serve` is up.',
        )
    })

  trigger
    .command('off')
    .description('switch a worker off')
    .argument('<name>')
    .action(async (name: string) => {
      await session.service.triggers.switchOff(session.workspace, name)
      show(name)
    })
}
