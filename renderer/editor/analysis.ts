import { type Checked, checkWorkflow } from '#shared/flow/check.ts'
import { documentOf, type FlowDocument } from '#shared/flow/edit/document.ts'
import type { WorkspaceFacts } from '#shared/flow/facts.ts'
import { parseWorkflowFile } from '#shared/flow/parse.ts'
import type { Point } from '#shared/flow/schemas.ts'
import { modelOf } from '../canvas/model.ts'

export interface Question {
  name: string
  text: string
  facts: WorkspaceFacts
}

export interface Analysis extends Pick<Checked, 'problems' | 'effects'> {
  /** Undefined if the text does not parse. */
  document: FlowDocument | undefined
  /** For the steps that have no position in the file. */
  layout: Record<string, Point>
}

export async function analyse({ name, text, facts }: Question): Promise<Analysis> {
  const parsed = parseWorkflowFile(text)
  const { workflow, problems, effects } = await checkWorkflow(name, parsed, facts)
  const document = workflow && documentOf(text, parsed)
  const model = document && modelOf(document.data)
  const layout = model?.steps.some(({ position }) => !position)
    ? (await import('../canvas/layout.ts')).placeTheRest(model)
    : {}
  return { document, problems, effects, layout }
}
