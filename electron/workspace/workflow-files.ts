import fs from 'node:fs'
import path from 'node:path'
import { codeOf, messageOf, Refusal } from '#shared/errors.ts'
import { FILE_TOO_LARGE } from '#shared/flow/check/check.ts'
import { WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from '#shared/flow/file/name.ts'
import { parseWithCodesAsNumbers, parseWorkflowFile } from '#shared/flow/file/parse.ts'
import { readWorkflow, type Workflow } from '#shared/flow/file/workflow.ts'
import type { ParsedYaml } from '#shared/flow/file/yaml.ts'
import { doesTheSame } from '#shared/flow/graph/outline.ts'
import { howToImport } from '#shared/imports/formats.ts'
import { LIMITS } from '#shared/limits.ts'
import { isObject } from '#shared/value.ts'
import { decode, fileCache, fileFault } from './files.ts'
import { isFolder } from './paths.ts'

export function workflowFile(workspace: string, name: string): string {
  if (name === '' || /[/\\\0]/.test(name)) throw new Refusal(`There is no workflow "${name}".`)
  return path.join(workspace, WORKFLOW_FOLDER, `${name}${WORKFLOW_SUFFIX}`)
}

/** Files whose names break the rule are listed too, so that they can be seen and renamed. */
export function workflowNames(workspace: string): string[] {
  const folder = path.join(workspace, WORKFLOW_FOLDER)
  if (!isFolder(folder)) return []
  const files = fs.readdirSync(folder).filter((file) => file.endsWith(WORKFLOW_SUFFIX) && !/^\.|\\/.test(file))
  return files.map((file) => file.slice(0, -WORKFLOW_SUFFIX.length)).sort()
}

/** The text with its byte-order mark, so that saving it changes no byte. Null if there is no such file. */
export function readWorkflowText(file: string): string | null {
  let bytes: Buffer | undefined
  try {
    const stats = fs.statSync(file)
    // A pipe or a device might never end.
    if (!stats.isFile()) throw new Error('it is no ordinary file')
    bytes = stats.size > LIMITS.fileBytes ? undefined : fs.readFileSync(file)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null
    throw new Refusal(`This file cannot be read: ${fileFault(error)}.`)
  }
  if (!bytes) throw new Refusal(FILE_TOO_LARGE)
  const text = decode(bytes, 'utf-8', { keepMark: true })
  if (text === undefined)
    throw new Refusal('This file is not UTF-8 text. Open it in a text editor and save it as UTF-8.')
  return text
}

/** `workflow` is what could be read of it, and `isWhole` says that nothing was left out. */
export type LoadedWorkflow =
  { text: string; parsed: ParsedYaml; workflow: Workflow; isWhole: boolean } | { fault: string }

const cached = fileCache<LoadedWorkflow>()

export function loadWorkflow(file: string): LoadedWorkflow {
  try {
    return cached(file, () => {
      const text = readWorkflowText(file)
      return text === null ? { fault: 'There is no such file.' } : workflowOfText(text, file)
    })
  } catch (error) {
    return { fault: messageOf(error) }
  }
}

export function workflowOfText(text: string, file = '<file>'): LoadedWorkflow {
  const parsed = parseWorkflowFile(text)
  const advice = howToImport(text, parsed.data, file)
  if (advice) return { fault: advice }
  let isWhole = isObject(parsed.data)
  const { workflow } = readWorkflow(isObject(parsed.data) ? parsed.data : {}, () => {
    isWhole = false
  })
  return { text, parsed, workflow, isWhole }
}

/** For comparing with what is stored of a workflow, so that a file that nobody has touched never counts as changed. */
export function withCodesAsNumbers({ text }: { text: string }): Workflow {
  const { data } = parseWithCodesAsNumbers(text)
  return readWorkflow(isObject(data) ? data : {}, () => undefined).workflow
}

/** Whether a file does what a run's copy of it does. A run `until` a step may start while later ones are unfinished. */
export function stillDoes(then: Workflow, now: LoadedWorkflow, until?: string): boolean {
  if ('fault' in now || (!now.isWhole && until === undefined)) return false
  return doesTheSame(then, now.workflow) || doesTheSame(then, withCodesAsNumbers(now))
}
