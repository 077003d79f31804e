import path from 'node:path'
import type { Command } from 'commander'
import { messageOf, Refusal } from '#shared/errors.ts'
import { isError, type Problem } from '#shared/flow/check/check.ts'
import { formatSignature } from '#shared/functions/signature.ts'
import { standingText } from '#shared/run/marks.ts'
import { listTask } from '#shared/run/receipt.ts'
import { tookText } from '#shared/run/receipt-text.ts'
import { formatSpent } from '#shared/run/usage.ts'
import { counted } from '#shared/wording.ts'
import { runsAsCsv } from '../service/runs/export.ts'
import { problemText } from '../service/runs/starting.ts'
import { type CheckedTarget, WorkspaceCheck } from '../service/workflows/checking.ts'
import { listWorkflows } from '../service/workflows/workflows.ts'
import { moduleInfo } from '../service/workflows/workspace-info.ts'
import { readSettings } from '../workspace/settings.ts'
import { workflowFile } from '../workspace/workflow-files.ts'
import { EXIT, print, printJson, receiptText, say, table, tasksTable } from './output.ts'
import type { Session } from './session.ts'

function printedProblem({ severity, step, field, line, column, message }: Problem): Omit<Problem, 'path'> {
  return { severity, step, field, line, column, message }
}

function settingsFault(): string | undefined {
  try {
    return void readSettings()
  } catch (error) {
    return `No workflow can run until the settings are mended. ${messageOf(error)}`
  }
}

export function addListingCommands(program: Command, session: Session): void {
  function show<T>(items: T[], none: string, asText: () => string): void {
    if (session.wantsJson) printJson(items)
    else if (items.length > 0) print(asText())
    else say(none)
  }
  const noWorkflows = (): string => `There are no workflows in ${session.workspace}.`

  function verdictText({
    name,
    file = workflowFile(session.workspace, name),
    problems,
    effects,
  }: CheckedTarget): string {
    return [
      `${name}: ${problems.length > 0 ? counted(problems.length, 'problem') : 'no problems'}`,
      ...problems.map((problem) => `  ${problem.severity} ${path.relative('', file)}:${problemText(problem)}`),
      ...(effects.length > 0 ? [`  effects: ${effects.join(', ')}`] : []),
    ].join('\n')
  }

  program
    .command('check')
    .description('print workflows’ problems, and what they can do')
    .argument('[workflow...]', 'names or files; all of the workspace’s if left out')
    .action(async (named: string[]) => {
      const check = new WorkspaceCheck(session.workspace, { withSamples: true })
      const results = named.length > 0 ? [] : await check.all()
      for (const nameOrFile of named) results.push(await check.named(nameOrFile))
      const listed = results.map(({ name, problems, effects }) => ({
        workflow: name,
        problems: problems.map(printedProblem),
        effects,
      }))
      show(listed, noWorkflows(), () => results.map(verdictText).join('\n'))

      const failing = results.filter(({ problems }) => problems.some(isError))
      const fault = settingsFault() ?? (failing.length > 0 && `${counted(failing.length, 'workflow')} cannot run.`)
      if (!fault) return
      say(fault)
      session.exitCode = EXIT.refused
    })

  program
    .command('list')
    .description('list the workspace’s workflows')
    .action(async () => {
      const listed = (await listWorkflows(session.workspace)).map(
        ({ workflow, title, description, category, problems }) => ({
          workflow,
          title,
          description,
          category,
          problems: problems.map(printedProblem),
        }),
      )
      show(listed, noWorkflows(), () =>
        table([
          ['Workflow', 'Title', 'Description', 'Problems'],
          ...listed.map(({ workflow, title, description, problems }) => [
            workflow,
            title ?? '',
            description ?? '',
            `${problems.length || ''}`,
          ]),
        ]),
      )
    })

  program
    .command('runs')
    .description('list runs, newest first')
    .argument('[workflow]', 'only this workflow’s')
    .option('--csv', 'print them as CSV')
    .option('--cluster', 'those of the workspace’s cluster, as it has them now')
    .action(async (named: string | undefined, { csv, cluster }: { csv?: true; cluster?: true }) => {
      if (cluster) await session.service.clusters.syncAll(session.workspace)
      const workflow = named?.replace(/^\//, '')
      if (csv) {
        for await (const piece of runsAsCsv(session.service, session.workspace, { workflow })) print(piece)
        return
      }
      const heads = session.service.runs.heads(session.workspace, workflow).filter((head) => !cluster || head.cluster)
      show(heads, `There are no runs ${workflow ? `of /${workflow} ` : ''}yet.`, () =>
        table([
          ['Run', 'Workflow', 'Subject', 'Status', 'Started', 'Took', 'Cost', 'Reason'],
          ...heads.map((head) => [
            head.run,
            head.workflow,
            head.subject,
            standingText(head),
            head.started,
            tookText(head),
            formatSpent(head.usage),
            head.trouble?.reason ?? head.error ?? head.tasks[0]?.title ?? '',
          ]),
        ]),
      )
    })

  program
    .command('show')
    .description('print a run’s receipt')
    .argument('<run>')
    .action(async (id: string) => {
      await session
        .find(id)
        .catch((error: unknown) =>
          session.service.clusters.standing(id)
            ? say(`This may be out of date. ${messageOf(error)}`)
            : Promise.reject(error),
        )
      const receipt = await session.service.runs.changes.receipt(id)
      if (session.wantsJson) printJson(receipt)
      else print(receiptText(receipt))
    })

  program
    .command('tools')
    .description('list a module’s functions, with their types')
    .argument('<module>', 'std::math, or a .ts or .js file in the workspace')
    .action(async (module: string) => {
      const signatures = await moduleInfo(session.workspace, module)
      if (!Array.isArray(signatures)) throw new Refusal(signatures.message, signatures)
      const listed = signatures.map(({ name, description, parameters, returnsText }) => ({
        name,
        description,
        parameters: parameters.map((parameter) => ({
          name: parameter.name,
          type: parameter.typeText,
          optional: parameter.optional,
        })),
        returns: returnsText,
      }))
      show(listed, `${module} exports no function.`, () =>
        signatures
          .map((signature) => [formatSignature(signature), signature.description].filter(Boolean).join('\n  '))
          .join('\n'),
      )
    })

  program
    .command('tasks')
    .description('list the tasks that wait for an answer, oldest first')
    .option('--cluster', 'those of the workspace’s cluster, as it has them now')
    .action(async ({ cluster }: { cluster?: true }) => {
      const { service, workspace } = session
      if (cluster) await service.clusters.syncAll(workspace)
      const tasks = service.tasks
        .inWorkspace(workspace)
        .filter(({ run }) => !cluster || service.clusters.standing(run))
        .map(listTask)
      show(tasks, 'No task is waiting.', () => tasksTable(tasks))
    })

  program
    .command('schema')
    .description('print the JSON Schema of a workflow file, for other editors')
    .action(async () => {
      const { workflowSchema } = await import('#shared/flow/file/json-schema.ts')
      process.stdout.write(`${JSON.stringify(workflowSchema(), null, 2)}\n`)
    })
}
