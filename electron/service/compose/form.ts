import { jsonIn } from '#shared/agents/json-reply.ts'
import type { ComposedForm, FormRequest } from '#shared/api/compose.ts'
import { Refusal } from '#shared/errors.ts'
import { isError } from '#shared/flow/check/check.ts'
import { documentOf } from '#shared/flow/edit/document.ts'
import { applyEdits } from '#shared/flow/edit/edits.ts'
import { stepTypeOf } from '#shared/flow/file/workflow.ts'
import { DEFAULT_FORM, type Form } from '#shared/forms/form.ts'
import { asksAPerson } from '#shared/steps/traits.ts'
import { isObject, toText } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import { enclosed } from '../../agents/enclosed.ts'
import { WorkspaceCheck } from '../workflows/checking.ts'
import { checkText, draftProblem } from './drafts.ts'
import { EXPRESSIONS, FORMS } from './format-brief.ts'
import { composerModel, inRounds, type Watcher } from './rounds.ts'

/** The workflow is only background here. */
const MOST_SHOWN = 20_000

const TASK = `You write the form that one step of a workflow shows to a person. Reply with the form alone, as JSON, such as:
${JSON.stringify(DEFAULT_FORM)}
Keep the names of the actions and values that the workflow's links and later steps read, unless the description says otherwise. Write labels in the language of the description.`

/** A form that passes the check in its place in the workflow, where its templates have to make sense too. */
export async function composeForm(
  { workspace, name, text, step, description }: FormRequest,
  watcher: Watcher,
): Promise<ComposedForm> {
  if (!description.trim()) throw new Refusal('Say what the form should ask.')
  const document = documentOf(text)
  const entry = Array.isArray(document?.data.nodes) ? document.data.nodes[step] : undefined
  const type = isObject(entry) && stepTypeOf(entry)
  if (!document || !isObject(entry) || !type || !asksAPerson({ type }) || !entry.id)
    throw new Refusal('That step cannot be read. Mend the workflow’s YAML first.')
  const model = composerModel()
  const check = new WorkspaceCheck(workspace)
  const request = [
    enclosed('description', description),
    `It is for the step "${toText(entry.id)}" of this workflow:\n${enclosed('workflow', clipped(text, MOST_SHOWN))}`,
    entry.form && `If the description asks for a change, it means this form:\n${JSON.stringify(entry.form)}`,
  ]
  const prompt = {
    model,
    system: [TASK, FORMS, EXPRESSIONS].join('\n\n'),
    request: request.filter(Boolean).join('\n\n'),
  }

  return inRounds<{ outcome: 'form'; form: Form }>(prompt, watcher, async (reply) => {
    const form = jsonIn(reply)
      .map((json) => (isObject(json) && isObject(json.form) ? json.form : json))
      .findLast((json) => isObject(json) && Array.isArray(json.components))
    if (!form) return [{ step: null, message: 'The reply holds no valid JSON with "components".' }]
    const placed = applyEdits(document, [{ type: 'set', path: ['nodes', step, 'form'], value: form }])
    const errors = (await checkText(check, name, placed.text)).problems.filter(
      (problem) => isError(problem) && problem.path.slice(0, 3).join() === `nodes,${step},form`,
    )
    if (errors.length === 0) return { outcome: 'form', form: form as Form }
    return errors.map((problem) => ({ ...draftProblem(problem), step: null }))
  })
}
