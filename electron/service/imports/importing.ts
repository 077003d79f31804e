import fs from 'node:fs'
import path from 'node:path'
import type { Importable, Imported, ImportPreview } from '#shared/api/imports.ts'
import { codeOf, Refusal } from '#shared/errors.ts'
import { checkWorkflow } from '#shared/flow/check/check.ts'
import { unusedName, WORKFLOW_FOLDER } from '#shared/flow/file/name.ts'
import { readWorkflow } from '#shared/flow/file/workflow.ts'
import { outlineOf } from '#shared/flow/graph/outline.ts'
import type { Format } from '#shared/imports/formats.ts'
import type { Conversion, Converted } from '#shared/imports/importing.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { HOSTED_PROVIDERS } from '#shared/providers.ts'
import { parseAddress } from '../../connectors/http/guard.ts'
import { fileFault } from '../../workspace/files.ts'
import { findKey } from '../../workspace/keys.ts'
import { isFolder, refuseIfMissing } from '../../workspace/paths.ts'
import { workflowFile } from '../../workspace/workflow-files.ts'
import { createWhole } from '../../workspace/writing.ts'
import { WorkspaceCheck } from '../workflows/checking.ts'
import type { Workflows } from '../workflows/workflows.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'

export interface ImportSource {
  workspace: string
  text: string
  agent?: string
}

/** A hosted provider is set up if it has a key. The keychain is asked only if the source could name one. */
async function providersFor(text: string): Promise<string[]> {
  const providers = Object.keys(settingsOrDefaults().providers)
  if (!/\bmodel["']?\s*:/.test(text)) return providers
  for (const { type } of HOSTED_PROVIDERS) if (await findKey(type, type)) providers.push(type)
  return providers
}

/** A workflow would hide the chat command of the same name. */
function commandNames(workspace: string): string[] {
  const folder = path.join(workspace, WORKFLOW_FOLDER)
  return isFolder(folder) ? fs.readdirSync(folder).flatMap((file) => /^(.+)\.md$/i.exec(file)?.[1] ?? []) : []
}

/** Writes new files, all or none. */
function createFiles(files: { path: string; text: string }[]): void {
  for (const [index, { path: file, text }] of files.entries()) {
    try {
      createWhole(file, text)
    } catch (error) {
      const isTaken = codeOf(error) === 'EEXIST' && isFolder(path.dirname(file))
      for (const made of files.slice(0, index)) fs.rmSync(made.path, { force: true })
      throw new Refusal(`${file} cannot be written: ${isTaken ? 'its name has just been taken' : fileFault(error)}.`)
    }
  }
}

/** A source's workflows, converted and not yet written. */
export class PendingImport {
  readonly format: Format
  readonly conversions: readonly Conversion[]
  readonly #workspace: string
  readonly #workflows: Workflows

  private constructor(workflows: Workflows, workspace: string, format: Format, conversions: Conversion[]) {
    this.format = format
    this.conversions = conversions
    this.#workspace = workspace
    this.#workflows = workflows
  }

  static async of(workflows: Workflows, { workspace, text, agent }: ImportSource): Promise<PendingImport> {
    if (Buffer.byteLength(text) > LIMITS.fileBytes)
      throw new Refusal(`What is imported can be ${megabytes(LIMITS.fileBytes)} at most.`)
    if (agent !== undefined) parseAddress(agent)
    const { convertSource } = await import('#shared/imports/importing.ts')
    const { format, conversions } = await convertSource(text, { providers: await providersFor(text), agent })
    return new PendingImport(workflows, workspace, format, conversions)
  }

  /** Makes a function that gives each workflow a free name, and checks it against the workspace. */
  #examiner(): (converted: Converted) => Promise<Importable> {
    const names = [...this.#workflows.takenNames(this.#workspace), ...commandNames(this.#workspace)]
    const taken = new Set(names.map((name) => name.toLowerCase()))
    const check = new WorkspaceCheck(this.#workspace)
    return async ({ id, name, data, warnings }) => {
      const workflow = unusedName(name, taken)
      taken.add(workflow)
      const { workflow: read } = readWorkflow(data, () => undefined)
      // An import's problems are told by their steps, not their lines.
      const parsed = { data, faults: [], placeOf: () => ({ line: 1, column: 1 }) }
      await check.readNamed(outlineOf(read))
      const { problems, effects } = await checkWorkflow(workflow, parsed, check.info)
      // The same problem at many steps is one thing to mend.
      const alike = Array.from(Map.groupBy(problems, ({ message }) => message).values(), ([first, ...others]) => {
        const { severity = 'error', step = null, message = '' } = first ?? {}
        const where = step === null ? '' : `${step}${others.length > 0 ? ` and ${others.length} more` : ''}: `
        return { severity, message: where + message }
      })
      const { title = null, description = null, nodes } = read
      return { id, workflow, title, description, steps: nodes.length, warnings, problems: alike, effects }
    }
  }

  async preview(chosen: readonly number[] = [...this.conversions.keys()]): Promise<ImportPreview> {
    const examine = this.#examiner()
    const workflows: ImportPreview['workflows'] = []
    for (const conversion of this.conversions.filter((_, index) => chosen.includes(index)))
      workflows.push('fault' in conversion ? conversion : await examine(conversion))
    return { format: this.format, workflows }
  }

  /** Writes nothing if any of the chosen ones has a fault. */
  async write(chosen: readonly number[] = [...this.conversions.keys()]): Promise<Imported[]> {
    const conversions = this.conversions.filter((_, index) => chosen.includes(index))
    if (conversions.length === 0) throw new Refusal('Choose a workflow to import.')
    const faults = conversions.flatMap((conversion) =>
      'fault' in conversion ? `${this.conversions.length > 1 ? `${conversion.id}: ` : ''}${conversion.fault}` : [],
    )
    if (faults.length > 0) throw new Refusal(faults.join('\n'))
    const examine = this.#examiner()
    const files: (Imported & { text: string })[] = []
    for (const converted of conversions.filter((conversion) => 'text' in conversion)) {
      const importable = await examine(converted)
      files.push({ ...importable, path: workflowFile(this.#workspace, importable.workflow), text: converted.text })
    }
    refuseIfMissing(this.#workspace)
    createFiles(files)
    return files.map(({ text: _, ...imported }) => imported)
  }
}
