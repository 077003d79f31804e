import { modelOf } from '#shared/flow/canvas/model.ts'
import { type Checked, checkWorkflow, unreadable } from '#shared/flow/check/check.ts'
import type { Outline, WorkspaceInfo } from '#shared/flow/check/workspace-info.ts'
import { documentOf, type FlowDocument } from '#shared/flow/edit/document.ts'
import { WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from '#shared/flow/file/name.ts'
import { parseWorkflowFile } from '#shared/flow/file/parse.ts'
import type { ParsedYaml } from '#shared/flow/file/yaml.ts'
import { outlineOf } from '#shared/flow/graph/outline.ts'
import { howToImport } from '#shared/imports/formats.ts'
import { LIMITS } from '#shared/limits.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { isObject } from '#shared/value.ts'

export interface AnalysisRequest {
  name: string
  text: string
  info: WorkspaceInfo
  /** Steps that were laid out earlier stay where they are. */
  placed: Record<string, Point>
}

/** All that the canvas needs. */
export interface Drawing {
  /** Undefined if the text does not parse. */
  document: FlowDocument | undefined
  /** For the steps that have no place yet. */
  layout: Record<string, Point>
}

export interface Findings extends Pick<Checked, 'problems' | 'effects'> {
  /** The modules and operations that it names, which the check has to know. */
  named: Pick<Outline, 'modules' | 'operations'>
}

export interface Analysis extends Drawing, Findings {}

const NO_DRAWING: Drawing = { document: undefined, layout: {} }

async function drawingOf(text: string, parsed: ParsedYaml, placed: AnalysisRequest['placed']): Promise<Drawing> {
  const data = parsed.data ?? {}
  if (parsed.faults.length > 0 || !isObject(data)) return NO_DRAWING
  if (Array.isArray(data.nodes) && data.nodes.length > LIMITS.steps) return NO_DRAWING
  const document = documentOf(text, parsed)
  const model = document && modelOf(document.data)
  const layout = model?.steps.some(({ key, position }) => !position && !Object.hasOwn(placed, key))
    ? (await import('#shared/flow/canvas/layout.ts')).placeTheRest(model, placed)
    : {}
  return { document, layout }
}

/** `onDrawing` is called before the check begins, if there is something to draw. */
export async function analyse(
  { name, text, info, placed }: AnalysisRequest,
  onDrawing?: (drawing: Drawing) => void,
): Promise<Analysis> {
  const parsed = parseWorkflowFile(text)
  const advice = howToImport(text, parsed.data, `${WORKFLOW_FOLDER}/${name}${WORKFLOW_SUFFIX}`)
  const drawing = advice ? NO_DRAWING : await drawingOf(text, parsed, placed)
  if (drawing.document) onDrawing?.(drawing)
  const { workflow, problems, effects } = advice ? unreadable(advice) : await checkWorkflow(name, parsed, info)
  const { modules = [], operations = [] } = workflow ? outlineOf(workflow) : {}
  return {
    ...(workflow ? drawing : NO_DRAWING),
    problems,
    effects,
    named: { modules, operations },
  }
}

/** From the worker. The drawing is not sent twice. */
export type AnalysisMessage = { drawing: Drawing } | { findings: Findings; isDrawn: boolean }
