import { unusedName } from '#shared/flow/file/name.ts'
import { formMessages } from '#shared/forms/form.ts'
import { escaped, fenced } from '#shared/markdown.ts'
import { timestamp } from '#shared/moment.ts'
import type { OpenTask } from '#shared/run/receipt.ts'
import { taskStepText } from '#shared/run/receipt-text.ts'
import type { JsonObject } from '#shared/value.ts'

function idsOf({ form }: OpenTask): Set<string> {
  return new Set(form.components.map(({ id }) => String(id)))
}

/** The id that the form's own root has on the surface, whose root holds the heading too. */
export function formRootId(task: OpenTask): string {
  return unusedName('task-form', idsOf(task))
}

/** The messages that draw a whole task, so that nobody approves what their client did not show. */
export function taskMessages(task: OpenTask): JsonObject[] {
  const { id, workflow, title, note, details, deadline, form } = task
  const step = taskStepText(task)
  const due = deadline === undefined ? '' : ` · answer by ${timestamp(deadline)}`
  const [taken, formRoot] = [idsOf(task), formRootId(task)]
  // A2UI's Text is Markdown, and a path, a diff or a command has to be seen as it is.
  const line = (name: string, variant: string, text: string, quoted = escaped): JsonObject & { id: string } => ({
    id: unusedName(`task-${name}`, taken),
    component: 'Text',
    variant,
    text: quoted(text),
  })
  const heading = [
    line('place', 'caption', `/${workflow}${step ? ` › ${step}` : ''}${due}`),
    line('title', 'h3', title),
    ...(note ? [line('note', 'body', note)] : []),
    ...details.flatMap(({ label, text }, index) => [
      line(`label${index}`, 'h5', label),
      line(`detail${index}`, 'body', text, fenced),
    ]),
  ]
  const components = [
    { id: 'root', component: 'Column', children: [...heading.map((part) => part.id), formRoot] },
    ...heading,
    ...form.components.map((component) => (component.id === 'root' ? { ...component, id: formRoot } : component)),
  ]
  return formMessages(id, { components, data: form.data })
}
