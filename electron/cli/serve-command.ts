import { type Command, InvalidArgumentError } from 'commander'
import { failureReason, failureTitle } from '#shared/run/notices.ts'
import { hookAddress } from '#shared/triggers/hook.ts'
import { counted } from '#shared/wording.ts'
import type { Listening } from '../server/port.ts'
import { faultText, type Service } from '../service/service.ts'
import { settingsOrDefaults } from '../service/workflows/workspace-info.ts'
import { loadTrigger } from '../workspace/trigger-files.ts'
import { say } from './output.ts'
import type { Session } from './session.ts'

export function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new InvalidArgumentError('It needs a whole number up to 65,535, or 0 for any free port.')
}

export function untilAskedToEnd(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => resolve())
  })
}

/** What the app would put in a notification. */
function reportEvents({ supervisor, triggers, phone }: Service): void {
  let lastFault = ''
  function sayFault(error: unknown): void {
    if (faultText(error) !== lastFault) say(faultText(error))
    lastFault = faultText(error)
  }
  supervisor.on('fault', sayFault)
  supervisor.on('run-failed', (failed) =>
    say(`${failureTitle(failed)}, in run ${failed.run}. ${failureReason(failed)}`),
  )
  supervisor.on('tasks-opened', (tasks) => {
    for (const { workflow, id, title } of tasks) say(`/${workflow} needs you, in task ${id}: ${title}`)
  })
  phone.on('fault', (message) =>
    say(message ? `The phone cannot be reached. ${message}` : 'The phone can be reached again.'),
  )
  triggers.scheduler.on('fault', sayFault)
  triggers.scheduler.on('notice', ({ title, message }) => say(`${title}. ${message}`))
}

async function openHooks(
  { triggers }: Service,
  workspace: () => string,
  port?: number,
): Promise<Listening | undefined> {
  if (port === undefined) return undefined
  const { listenForHooks } = await import('../server/hooks/listener.ts')
  return listenForHooks(triggers.hooks.intake(workspace), port)
}

export function addServeCommand(program: Command, session: Session): void {
  program
    .command('serve')
    .description('run timers, cut-off runs and this workspace’s workers, with no window')
    .option('--port <number>', 'offer the HTTP API on this port of 127.0.0.1', portNumber)
    .option(
      '--hooks-port <number>',
      'take webhooks and forms on this port of 127.0.0.1, which a tunnel may lead to',
      portNumber,
    )
    .action(async ({ port, hooksPort }: { port?: number; hooksPort?: number }) => {
      const ended = untilAskedToEnd()
      let { workspace, service } = session
      service.locator.on('moved', (from, to) => {
        if (from !== workspace) return
        workspace = to
        say(`The workspace has moved to ${to}.`)
      })
      const triggers = service.triggers.list(workspace)
      // First, so that a port in use leaves everything as it was.
      const host = { service, workspace: () => workspace }
      const api = port === undefined ? undefined : await (await import('../server/listening.ts')).listen(host, port)
      const hooks = await openHooks(service, host.workspace, hooksPort).catch(async (error) => {
        await api?.close()
        throw error
      })
      reportEvents(service)
      service.supervisor.start()
      service.clusterWatcher.start()
      service.phone.start()
      service.triggers.scheduler.start(() => workspace)
      say(
        `Serving ${workspace}, with ${counted(triggers.filter(({ enabled, name }) => enabled && !loadTrigger(workspace, name).isOnCluster).length, 'worker')} on.`,
      )
      if (api) say(`The HTTP API is at ${api.address}/v1. Print its token with: stepwell token`)
      if (hooks) say(`Webhooks and forms are taken at ${hooks.address}.`)
      for (const { name, enabled, notice, problems } of triggers) {
        const hook = enabled && loadTrigger(workspace, name).source?.hook
        const base = hooks && (settingsOrDefaults().hooks.public_url ?? hooks.address)
        if (hook)
          say(
            `The worker ${name} ${base ? `is at ${hookAddress(base, hook.route, name)}` : 'needs --hooks-port, unless the app takes its requests.'}`,
          )
        if (notice) say(`The worker ${name} is switched off. ${notice}`)
        for (const problem of problems) say(`The worker ${name} has a problem. ${problem}`)
      }
      await ended
      say('Stopping. Runs that are under way go on at the next start.')
      await Promise.all([api?.close(), hooks?.close()])
    })
}
