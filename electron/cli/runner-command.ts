import { type Command, InvalidArgumentError } from 'commander'
import { counted } from '#shared/wording.ts'
import { closeConnectors } from '../connectors/closing.ts'
import type { Listening } from '../server/port.ts'
import { say } from './output.ts'
import { portNumber, untilAskedToEnd } from './serve-command.ts'
import type { Session } from './session.ts'

interface RunnerOptions {
  runs: number
  name?: string
  grace: number
  healthPort?: number
  hooksPort?: number
}

function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,4}$/.test(text) && Number(text) >= least) return Number(text)
    throw new InvalidArgumentError(`It needs a whole number from ${least} to 9,999.`)
  }
}

export function addRunnerCommand(program: Command, session: Session): void {
  program
    .command('runner')
    .description('do the runs of this workspace’s queue on a cluster, with no window')
    .option('--runs <number>', 'how many runs it takes at once', wholeNumber(1), 8)
    .option('--name <name>', 'what receipts call it (default: its host and process)')
    .option('--grace <seconds>', 'how long its steps may go on once it is asked to end', wholeNumber(0), 25)
    .option('--health-port <number>', 'say how it is on this port of 127.0.0.1', portNumber)
    .option('--hooks-port <number>', 'take the queue’s webhooks and forms on this port of 127.0.0.1', portNumber)
    .action(async ({ runs, name, grace, healthPort, hooksPort }: RunnerOptions) => {
      const asked = untilAskedToEnd()
      const { workspace } = session
      let health = (): { fault?: string } => ({ fault: 'It is starting.' })
      const { offerHealth } = await import('./runner-health.ts')
      const address = healthPort === undefined ? undefined : await offerHealth(healthPort, () => health())
      const { serveQueue, setUpWorkerPackage } = await import('../service/cluster/runner.ts')
      setUpWorkerPackage(say)
      const runner = await serveQueue(workspace, { slots: runs, name, graceMs: grace * 1000, say })
      const { listenForHooks } = await import('../server/hooks/listener.ts')
      const listen = async (port: number): Promise<Listening> => listenForHooks(await runner.front.intake(), port)
      const hooks =
        hooksPort === undefined
          ? undefined
          : await listen(hooksPort).catch((error: unknown) => runner.leave().then(() => Promise.reject(error)))
      health = runner.health
      const { queue, address: server } = runner.parts.cluster.settings
      say(`Serving the queue "${queue}" at ${server} from ${workspace}, ${counted(runs, 'run')} at a time.`)
      if (address) say(`Its health is at http://127.0.0.1:${address.port}/`)
      if (hooks) say(`Webhooks and forms are taken at ${hooks.address}.`)
      await Promise.race([asked, runner.ended])
      say('Stopping. Its runs go to the other runners.')
      await hooks?.close()
      await runner.leave()
      await closeConnectors()
    })
}
