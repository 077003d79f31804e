import { unusedName } from '#shared/flow/name.ts'
import { formMessages } from '#shared/forms/form.ts'
import { timestamp } from '#shared/moment.ts'
import type { OpenTask } from '#shared/run/receipt.ts'
import type { JsonObject } from '#shared/value.ts'

function idsOf({ form }: OpenTask): Set<string> {
  return new Set(form.components.map(({ id }) => String(id)))
}

/** The id that the form's own root has on the surface, whose root holds the heading too. */
export function formRootId(task: OpenTask): string {
  return unusedName('task-form', idsOf(task))
}

/** A2UI's Text is Markdown, and a diff or a command has to be seen as it is. */
function verbatim(text: string): string {
  const longest = text.matchAll(/`+/g).reduce((most, [ticks]) => Math.max(most, ticks.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}

/** The messages that draw a whole task, so that nobody approves what their client did not show. */
export function taskMessages(task: OpenTask): JsonObject[] {
  const { id, workflow, step, title, note, details, deadline, form } = task
  const due = deadline === undefined ? '' : ` · answer by ${timestamp(deadline)}`
  const [taken, formRoot] = [idsOf(task), formRootId(task)]
  const line = (name: string, variant: string, text: string): JsonObject & { id: string } => ({
    id: unusedName(`task-${name}`, taken),
    component: 'Text',
    variant,
    text,
  })
  const heading = [
    line('place', 'caption', `/${workflow}${step ? ` › ${step}` : ''}${due}`),
    line('title', 'h3', title),
    ...(note ? [line('note', 'body', note)] : []),
    ...details.flatMap(({ label, text }, index) => [
      line(`label${index}`, 'h5', label),
      line(`detail${index}`, 'body', verbatim(text)),
    ]),
  ]
  const components = [
    { id: 'root', component: 'Column', children: [...heading.map((part) => part.id), formRoot] },
    ...heading,
    ...form.components.map((component) => (component.id === 'root' ? { ...component, id: formRoot } : component)),
  ]
  return formMessages(id, { components, data: form.data })
}
