import { type Command, InvalidArgumentError } from 'commander'
import { messageOf, Refusal } from '#shared/errors.ts'
import { hasEnded } from '#shared/run/events.ts'
import { isObject, type JsonObject, parseJson } from '#shared/value.ts'
import { findTarget } from '../service/workflows/checking.ts'
import { goOnWithSettled } from './asking.ts'
import { type FollowOptions, follow, report } from './following.ts'
import { EXIT, printJson, say } from './output.ts'
import { type RuleOptions, rulesFrom, withRuleOptions } from './rule-options.ts'
import type { Session } from './session.ts'

const STOP_WAIT_MS = 10_000
export const WAIT_HELP = 'stay until the run has ended, however long it waits'

function jsonObject(text: string): JsonObject {
  try {
    const value = parseJson(text)
    if (isObject(value)) return value
    throw new Error('it is no object')
  } catch (error) {
    throw new InvalidArgumentError(`It needs a JSON object, such as {"total": 5}: ${messageOf(error)}.`)
  }
}

interface RunOptions extends FollowOptions, RuleOptions {
  inputs?: JsonObject
  trial?: boolean
  cluster?: boolean
}

export function addRunCommands(program: Command, session: Session): void {
  async function goOn(id: string, options: FollowOptions, from?: number): Promise<void> {
    const run = await follow(session.service, id, options, from)
    session.exitCode = await report(session.service, run, { json: session.wantsJson })
  }

  withRuleOptions(program.command('run'), 'the run')
    .description('run a workflow and print its output')
    .argument('<workflow>', 'its name, or a file')
    .argument('[input]', 'the text that its first steps get', '')
    .option('--inputs <json>', 'its typed inputs, as a JSON object, with a path for a file', jsonObject)
    .option('--trial', 'read and ask models, but save and send nothing, and say what it would have')
    .option('--cluster', 'run it on the workspace’s cluster')
    .option('--wait', WAIT_HELP)
    .action(async (workflow: string, input: string, options: RunOptions) => {
      const { workspace } = session
      const { inputs = {}, trial, cluster } = options
      const rules = rulesFrom(options)
      const target = findTarget(workspace, workflow)
      const request = { ...target, workspace, origin: 'command' as const, input, inputs, rules, trial, cluster }
      if (cluster) await session.service.clusters.connect(workspace)
      await goOn(await session.service.runs.startWithPaths(request), options)
    })

  program
    .command('answer')
    .description('answer a task, and go on with its run')
    .argument('<task>')
    .argument('<action>', 'one of its buttons, such as approve or reject')
    .option('--data <json>', 'form values, over those that it opened with', jsonObject)
    .option('--as-started', 'if the workflow has changed, go on with it as it was')
    .option('--wait', WAIT_HELP)
    .action(async (id: string, action: string, options: FollowOptions & { data?: JsonObject; asStarted?: boolean }) => {
      const { tasks, runs, clusters } = session.service
      if (!tasks.get(id) && clusters.isSet(session.workspace)) await clusters.syncAll(session.workspace)
      const task = tasks.get(id)
      const told = task && runs.read(task.run).log.length
      const result = await tasks.answer(id, { action, data: options.data ?? {} }, options.asStarted ?? false)
      if (result.outcome === 'refused') throw new Refusal(result.faults.map(({ message }) => message).join('\n'))
      if (result.outcome === 'changed')
        throw new Refusal(`${result.message} To go on with it as it was, add --as-started.`)
      await goOnWithSettled(runs, result.settled)
      await goOn(result.run, options, told)
    })

  program
    .command('resume')
    .description('go on with a run that was cut off, or whose timer is due')
    .argument('<run>')
    .option('--wait', WAIT_HELP)
    .action(async (id: string, options: FollowOptions) => {
      await session.find(id)
      await goOn(id, options, session.service.runs.read(id).log.length)
    })

  program
    .command('stop')
    .description('stop a run, wherever it runs')
    .argument('<run>')
    .action(async (id: string) => {
      const { runs, clusters } = session.service
      await session.find(id)
      runs.stop(id)
      for (const giveUpAt = Date.now() + STOP_WAIT_MS; !hasEnded(runs.goOn(id)) && Date.now() < giveUpAt; )
        await Promise.all([runs.nextLook(), clusters.sync(id)])
      const { status } = runs.row(id)
      if (session.wantsJson) printJson(runs.receipt(id))
      say(
        hasEnded(status)
          ? `Run ${id} has ended as ${status}.`
          : clusters.standing(id)
            ? `No runner has taken run ${id} up yet. The run stops when one does.`
            : `The process that has run ${id} does not answer. The run stops when it does.`,
      )
      session.exitCode = hasEnded(status) ? EXIT.done : EXIT.failed
    })
}
