import type { Command } from 'commander'
import type { WorkerListing } from '#shared/api/workers.ts'
import { WORKER_FOLDER } from '#shared/workers/file.ts'
import { missedText } from '#shared/workers/missed.ts'
import { momentIn } from '#shared/workers/zones.ts'
import { print, printJson, say, table } from './output.ts'
import type { Session } from './session.ts'

const local = (time: string | null): string => (time === null ? '' : momentIn(Date.parse(time)))

function workersText(workers: WorkerListing[]): string {
  const rows = workers.map(({ name, workflow, enabled, when, next, last, runs: [run] }) => [
    name,
    workflow ?? '',
    enabled ? 'on' : 'off',
    when,
    local(next),
    run ? `${local(last)}, ${run.status}${run.late ? ', late' : ''}` : '',
  ])
  const notes = workers.flatMap(({ name, notice, problems, missed }) =>
    [...(notice ? [notice] : []), ...problems, ...missed.slice(0, 1).map((miss) => `Missed ${missedText(miss)}`)].map(
      (note) => `${name}: ${note}`,
    ),
  )
  return `${table([['Worker', 'Workflow', 'State', 'When', 'Next', 'Last'], ...rows])}\n\n${notes.join('\n')}`.trim()
}

export function addWorkerCommands(program: Command, session: Session): void {
  const worker = program.command('worker').description('list the workers, and switch them on and off')

  function show(only?: string): void {
    const workers = session.service.workers.list(session.workspace).filter(({ name }) => name === (only ?? name))
    if (session.wantsJson) printJson(workers)
    else if (workers.length > 0) print(workersText(workers))
    else say(`There are no workers. Each is a file ${WORKER_FOLDER}/<name>/WORKER.md.`)
  }

  worker
    .command('list', { isDefault: true })
    .description('list the workers, with their next, last and missed runs')
    .action(() => show())

  worker
    .command('on')
    .description('switch a worker on, as its file and its workflow are now')
    .argument('<name>')
    .action(async (name: string) => {
      await session.service.workers.switchOn(session.workspace, name)
      show(name)
      if (!session.wantsJson) say('It runs while the app or `stepwell serve` is up.')
    })

  worker
    .command('off')
    .description('switch a worker off')
    .argument('<name>')
    .action((name: string) => {
      session.service.workers.switchOff(session.workspace, name)
      show(name)
    })
}
