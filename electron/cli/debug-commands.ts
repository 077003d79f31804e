import { type Command, InvalidArgumentError } from 'commander'
import { type Forecast, reusedText, warningsOf } from '#shared/debug/forecast.ts'
import type { TestResult } from '#shared/debug/test-file.ts'
import { Refusal } from '#shared/errors.ts'
import { counted, listed } from '#shared/wording.ts'
import { findTarget } from '../service/workflows/checking.ts'
import { testedWorkflows } from '../workspace/test-files.ts'
import { type FollowOptions, follow, report } from './following.ts'
import { canAsk, readKeyboard } from './keyboard.ts'
import { EXIT, print, printJson, say } from './output.ts'
import { type RuleOptions, rulesFrom, withRuleOptions } from './rule-options.ts'
import { WAIT_HELP } from './run-commands.ts'
import type { Session } from './session.ts'

interface RerunOptions extends FollowOptions, RuleOptions {
  from?: string
  item?: number
  dryRun?: boolean
  yes?: boolean
}

/** People count items from 1. */
function itemIndex(text: string): number {
  if (!/^\s*[1-9]\d*\s*$/.test(text)) throw new InvalidArgumentError('It needs the number of an item, from 1.')
  return Number(text) - 1
}

function forecastText(forecast: Forecast): string {
  const { reused, toRun, repeats } = forecast
  return [
    ...(forecast.trial ? ['It goes on from a trial, so it is a trial too.'] : []),
    `Reuses: ${listed(reused.map(reusedText)) || 'nothing'}`,
    `Runs: ${listed(toRun) || 'nothing'}`,
    ...(repeats.length > 0 ? ['These were done before, and may happen a second time:'] : []),
    ...warningsOf(forecast).map((warning, index) => (index < repeats.length ? `  ${warning}` : warning)),
  ].join('\n')
}

async function confirm(): Promise<void> {
  if (!canAsk())
    throw new Refusal('Nothing was run, since an effect may happen a second time. Add --yes to go on anyway.')
  const terminal = readKeyboard({ output: process.stderr })
  const typed = await terminal.question('Go on? (yes or no) ').catch(() => '')
  terminal.close()
  if (!/^y(es)?$/i.test(typed.trim())) throw new Refusal('Nothing was run.')
}

function resultText({ workflow, test, file, status, problems, renamed }: TestResult): string {
  return [
    `${status}  /${workflow}  ${test}`,
    ...renamed.map(({ from, to }) => `  The recording of "${from}" follows it to "${to}".`),
    ...problems.flatMap(({ line, step, message, diff }) => [
      `  ${file}:${line}: ${step === null ? '' : `(${step}) `}${message}`,
      ...(diff ? [diff.replace(/^/gm, '    ')] : []),
    ]),
  ].join('\n')
}

export function addDebugCommands(program: Command, session: Session): void {
  withRuleOptions(program.command('rerun'), 'the run')
    .description('run today’s file again, reusing what an earlier run finished')
    .argument('<run>')
    .option('--from <step>', 'the step to go on from (default: the one that failed)')
    .option('--item <number>', 'with --from, the first item of its list to run again', itemIndex)
    .option('--dry-run', 'only say what would be reused, run and done a second time')
    .option('--yes', 'go on even if an effect may happen a second time')
    .option('--wait', WAIT_HELP)
    .action(async (run: string, { from, item, dryRun, yes, ...options }: RerunOptions) => {
      const { service, wantsJson: json } = session
      const rules = rulesFrom(options)
      await session.findWithReruns(run)
      const { forecast, start } = await service.debugging.prepare({ run, origin: 'command', from, item, rules })
      if (dryRun) return json ? printJson(forecast) : print(forecastText(forecast))
      say(forecastText(forecast))
      if (warningsOf(forecast).length > 0 && !yes) await confirm()
      session.exitCode = await report(service, await follow(service, start(), options), { json })
    })

  async function save(run: string, name: string | undefined): Promise<void> {
    const result = await session.service.debugging.saveTest(run, name)
    if (session.wantsJson) printJson(result)
    else print(result.file)
    if (result.status !== 'passed') say(`It is saved, but today’s workflow does not pass it:\n${resultText(result)}`)
  }

  program
    .command('test')
    .description('replay workflows’ tests, with no network, effects or waiting')
    .argument('[name]', 'a workflow (default: all). With --from-run, the name for the new test')
    .option('--from-run <run>', 'save that run as a test')
    .action(async (name: string | undefined, { fromRun }: { fromRun?: string }) => {
      if (fromRun !== undefined) return save(fromRun, name)
      const { workspace, wantsJson } = session
      const tested = testedWorkflows(workspace)
      const names = name === undefined ? tested : [tested.includes(name) ? name : findTarget(workspace, name).name]
      const results: TestResult[] = []
      for (const workflow of names) {
        const more = await session.service.debugging.runTests(workspace, workflow)
        if (!wantsJson) print(more.map(resultText).join('\n'))
        results.push(...more)
      }
      if (wantsJson) printJson(results)
      const passed = results.filter(({ status }) => status === 'passed').length
      if (results.length === 0) say('There are no tests. Make one of a run with: stepwell test --from-run <run>')
      else say(`${passed.toLocaleString('en')} of ${counted(results.length, 'test')} passed.`)
      session.exitCode = passed === results.length ? EXIT.done : EXIT.failed
    })
}
