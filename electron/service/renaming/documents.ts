import path from 'node:path'
import { isScalar } from 'yaml'
import { FRONT_MATTER, splitFrontMatter } from '#shared/agents/files.ts'
import type { Use } from '#shared/api/versions.ts'
import { parseTest } from '#shared/debug/test-file.ts'
import { textsIn } from '#shared/expr/template.ts'
import { dataOf, respell, type Source } from '#shared/flow/edit/splice.ts'
import { applySplices } from '#shared/flow/edit/text.ts'
import { parseWorkflowFile } from '#shared/flow/file/parse.ts'
import { renamedFile } from '#shared/flow/file/renamed.ts'
import { type ParsedYaml, parseYaml } from '#shared/flow/file/yaml.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { type Rename, renamedValues } from '#shared/references.ts'
import type { Settings } from '#shared/schema/setting.ts'
import { ALL_KEYS, triggerPath } from '#shared/triggers/file.ts'
import { isObject, isSame, type Json, type JsonObject } from '#shared/value.ts'
import { listAgentFiles } from '../../workspace/agent-files.ts'
import { testedWorkflows, testFiles } from '../../workspace/test-files.ts'
import { triggerNames } from '../../workspace/trigger-files.ts'
import { readWorkflowText, workflowFile, workflowNames } from '../../workspace/workflow-files.ts'
import { renamedTest } from './tests.ts'

/** Gives a text with a rename made in it and every other byte kept, or undefined if the text does not parse. */
export type Rewrite = (text: string, rename: Rename) => string | undefined

/** A file that may name things of its workspace. */
export interface Document extends Use {
  file: string
  rewrite: Rewrite
}

type Change = (data: JsonObject, rename: Rename) => JsonObject

/** Changes each text where it stands, inside its quotes and after its anchor. That does not always say the same. */
function inPlace({ text, parsed }: Source, before: Json, after: Json): string {
  const splices = Array.from(textsIn(before)).flatMap(([place, was]) => {
    const [is, node] = [valueAt(after, place), parsed.document.getIn(place, true)]
    if (is === was || typeof is !== 'string' || !isScalar(node) || !node.range) return []
    const [from, to] = node.range
    return { from, to, text: text.slice(from, to).replace(was, () => is) }
  })
  return applySplices(text, splices)
}

export function inYaml(parse: (text: string) => ParsedYaml, change: Change): Rewrite {
  return (text, rename) => {
    if (!text.includes(rename.from)) return text
    const parsed = parse(text)
    const before = dataOf(parsed)
    if (!isObject(before)) return before === undefined ? undefined : text
    const after = change(before, rename)
    if (isSame(before, after)) return text
    const closest = inPlace({ text, parsed }, before, after)
    return isSame(dataOf(parse(closest)), after) ? closest : respell({ text, parsed }, before, after, parse).text
  }
}

export function inFrontMatter(settings: Settings): Rewrite {
  const rewrite = inYaml(parseYaml, (data, rename) => renamedValues(settings, data, rename))
  return (text, rename) => {
    const { head, matter = '', fence, body } = splitFrontMatter(text)
    const changed = rewrite(matter, rename)
    return changed === matter ? text : changed && head + changed + fence + body
  }
}

export const inWorkflow = inYaml(parseWorkflowFile, renamedFile)

/** Null for a file that cannot be read as text, which nothing can use either. */
export function textOf({ file }: Pick<Document, 'file'>): string | null {
  try {
    return readWorkflowText(file)
  } catch {
    return null
  }
}

export function documentsOf(workspace: string): Document[] {
  const within = (place: string): string => path.join(workspace, place)
  const [inWorker, inTest] = [inFrontMatter(ALL_KEYS), inYaml(parseTest, renamedTest)]
  return [
    ...workflowNames(workspace).map(
      (name): Document => ({ by: 'workflow', name, file: workflowFile(workspace, name), rewrite: inWorkflow }),
    ),
    ...triggerNames(workspace).map(
      (name): Document => ({ by: 'worker', name, file: within(triggerPath(name)), rewrite: inWorker }),
    ),
    ...(['agent', 'skill', 'rule', 'guardrail'] as const).flatMap((by) => {
      const rewrite = inFrontMatter(FRONT_MATTER[`${by}s`])
      return listAgentFiles(workspace, `${by}s`).map(({ name, path }) => ({ by, name, file: within(path), rewrite }))
    }),
    ...testedWorkflows(workspace).flatMap((workflow) =>
      testFiles(workspace, workflow).map(
        ({ test, file }): Document => ({
          by: 'test',
          name: `${workflow}/${test}`,
          file: within(file),
          rewrite: inTest,
        }),
      ),
    ),
  ]
}
