import { modelOf } from '#shared/flow/canvas/model.ts'
import { type Checked, checkWorkflow, unreadable } from '#shared/flow/check/check.ts'
import type { WorkspaceInfo } from '#shared/flow/check/workspace-info.ts'
import { documentOf, type FlowDocument } from '#shared/flow/edit/document.ts'
import { WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from '#shared/flow/file/name.ts'
import { parseWorkflowFile } from '#shared/flow/file/parse.ts'
import { outlineOf } from '#shared/flow/graph/outline.ts'
import { howToImport } from '#shared/imports/formats.ts'
import type { Point } from '#shared/schema/schemas.ts'

export interface AnalysisRequest {
  name: string
  text: string
  info: WorkspaceInfo
  /** Steps that were laid out earlier stay where they are. */
  placed: Record<string, Point>
}

export interface Analysis extends Pick<Checked, 'problems' | 'effects'> {
  /** Undefined if the text does not parse. */
  document: FlowDocument | undefined
  /** For the steps that have no place yet. */
  layout: Record<string, Point>
  /** The modules that it names, whose functions the check has to know. */
  modules: string[]
}

export async function analyse({ name, text, info, placed }: AnalysisRequest): Promise<Analysis> {
  const parsed = parseWorkflowFile(text)
  const advice = howToImport(text, parsed.data, `${WORKFLOW_FOLDER}/${name}${WORKFLOW_SUFFIX}`)
  const { workflow, problems, effects } = advice ? unreadable(advice) : await checkWorkflow(name, parsed, info)
  const document = workflow && documentOf(text, parsed)
  const model = document && modelOf(document.data)
  const layout = model?.steps.some(({ key, position }) => !position && !Object.hasOwn(placed, key))
    ? (await import('#shared/flow/canvas/layout.ts')).placeTheRest(model, placed)
    : {}
  return { document, problems, effects, layout, modules: workflow ? outlineOf(workflow).modules : [] }
}
