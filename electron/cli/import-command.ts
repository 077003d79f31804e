import path from 'node:path'
import type { Command } from 'commander'
import type { Importable } from '#shared/api/imports.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { FORMAT_LABELS } from '#shared/imports/formats.ts'
import { counted, suggestion } from '#shared/wording.ts'
import { fetchAgentCard } from '../service/app/probes.ts'
import { PendingImport } from '../service/imports/importing.ts'
import { readWorkflowText } from '../workspace/workflow-files.ts'
import { print, printJson, say, table } from './output.ts'
import type { Session } from './session.ts'

interface ImportOptions {
  agent?: string
  only?: string[]
  list?: boolean
}

function fileText(file: string, workspace: string): string {
  const text = readWorkflowText(path.resolve(file)) ?? readWorkflowText(path.resolve(workspace, file))
  if (text === null) throw new Refusal('There is no such file.')
  return text
}

function placesOf(only: string[], { conversions }: PendingImport): number[] {
  const ids = conversions.map(({ id }) => id)
  return only.map((wanted) => {
    const place = conversions.findIndex((one) => one.id === wanted || ('name' in one && one.name === wanted))
    if (place < 0) throw new Refusal(`There is no workflow "${wanted}" in it.${suggestion(wanted, ids)}`)
    return place
  })
}

function sayRemarks({ workflow, warnings, problems }: Importable): void {
  for (const warning of warnings) say(`${workflow}: warning: ${warning}`)
  for (const { severity, message } of problems)
    say(`${workflow}: ${severity === 'error' ? 'to mend before it runs' : 'warning'}: ${message}`)
}

async function list(session: Session, pending: PendingImport, chosen?: number[]): Promise<void> {
  const { workflows } = await pending.preview(chosen)
  if (session.wantsJson) return printJson(workflows)
  const rows = workflows.map((one) =>
    'fault' in one ? [one.id, '(cannot be imported)'] : [one.id, one.workflow, `${one.steps}`, one.description ?? ''],
  )
  print(table([['Id', 'Would be', 'Steps', 'Description'], ...rows]))
  for (const one of workflows) 'fault' in one ? say(`${one.id}: ${one.fault}`) : sayRemarks(one)
}

async function write(session: Session, pending: PendingImport, chosen?: number[]): Promise<void> {
  const imported = await pending.write(chosen)
  if (session.wantsJson) return printJson(imported)
  for (const one of imported) {
    print(`Imported ${one.workflow} (${counted(one.steps, 'step')}) to ${path.relative('', one.path)}`)
    sayRemarks(one)
  }
}

export function addImportCommand(program: Command, session: Session): void {
  program
    .command('import')
    .description('turn another system’s workflows into files of this workspace')
    .argument('<source>', `${FORMAT_LABELS.join(', ')}, or an agent’s URL`)
    .option('--agent <url>', 'the agent that has a Prometheus template’s skills')
    .option('--only <id>', 'import only this workflow of several', (id, earlier: string[] = []) => [...earlier, id])
    .option('--list', 'show what would be imported, and write nothing')
    .action(async (source: string, options: ImportOptions) => {
      const { workspace } = session
      const isAgent = /^https?:\/\//i.test(source)
      try {
        const text = isAgent ? await fetchAgentCard(source) : fileText(source, workspace)
        const agent = options.agent ?? (isAgent ? source : undefined)
        const pending = await PendingImport.of(session.service.workflows, { workspace, text, agent })
        await (options.list ? list : write)(session, pending, options.only && placesOf(options.only, pending))
      } catch (error) {
        if (!(error instanceof Refusal)) throw error
        throw new Refusal(`Nothing was imported from ${source}.\n${messageOf(error)}`)
      }
    })
}
