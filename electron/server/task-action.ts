import { z } from 'zod'
import { Refusal } from '#shared/errors.ts'
import type { Answer, Form } from '#shared/forms/form.ts'
import { actionOf, buttonsOf, fieldsOf, layOut, type Part } from '#shared/forms/parts.ts'
import { keysOf, pointerTo, valueAt, withValue } from '#shared/forms/pointer.ts'
import type { OpenTask } from '#shared/run/receipt.ts'
import { group, keysAndValues } from '#shared/schema/schemas.ts'
import { isObject, isSame, type Json, type JsonObject, own } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { formRootId } from './task-surface.ts'

const word = z.string('needs text.')
const version = z.enum(['v0.9', 'v0.9.1'], 'needs to be "v0.9".')

/** A2UI's action message. The data model goes beside it, where A2UI puts it in A2A. */
export const actionMessage = group({
  version,
  action: z.object(
    {
      name: word,
      surfaceId: word,
      sourceComponentId: word.optional(),
      context: keysAndValues.default({}),
    },
    'needs A2UI’s action, with its name and surfaceId.',
  ),
  metadata: z
    .object({ a2uiClientDataModel: z.object({ surfaces: z.record(z.string(), keysAndValues) }).optional() })
    .optional(),
})

type Change = [path: string, value: Json]

/**
 * What a context says was typed, if this button sent it, or undefined if it cannot have.
 * A key that is not the button's own names a field.
 */
function changesBy(button: Part, sent: JsonObject, form: Required<Form>, fields: Set<string>): Change[] | undefined {
  const written = valueAt(
    form.components.find(({ id }) => id === button.id),
    ['action', 'event', 'context'],
  )
  const changes: Change[] = []
  for (const [key, value] of Object.entries(sent)) {
    const source = isObject(written) ? own(written, key) : undefined
    const binding = valueAt(source, ['path'])
    if (source === undefined) changes.push([pointerTo([key]), value])
    else if (typeof binding === 'string') {
      const keys = keysOf(binding.startsWith('/') ? binding : `${button.row}/${binding}`)
      if (isSame(value, valueAt(form.data, keys) ?? null)) continue
      const path = pointerTo(keys)
      if (!fields.values().some((field) => `${field}/`.startsWith(path === '/' ? path : `${path}/`))) return undefined
      changes.push([path, value])
    }
    // What a function gives is worked out again here, and may differ with the client's language or zone.
    else if (typeof source !== 'object' && source !== value) return undefined
  }
  return changes
}

/** The answer that the app would give for the same values and the same button. It has yet to be checked. */
export function answerFrom(task: OpenTask, { action, metadata }: z.output<typeof actionMessage>): Answer {
  const { name, sourceComponentId, context } = action
  const data = { ...task.form.data, ...own(metadata?.a2uiClientDataModel?.surfaces ?? {}, task.id) }
  const { components } = task.form
  const root = layOut(components, data)
  const named = buttonsOf(root).filter((button) => actionOf(button) === name)
  if (named.length === 0) return { action: name, data }

  const id = sourceComponentId === formRootId(task) ? 'root' : sourceComponentId
  const fields = new Set(fieldsOf(root).map(({ path }) => path))
  const senders = named
    .filter((button) => id === undefined || button.id === id)
    .flatMap((button) => {
      const changes = changesBy(button, context, { components, data }, fields)
      return changes ? [{ button, changes }] : []
    })
  // The rows of a list share their button's id, so only the context tells them apart.
  const exact = senders.filter(({ changes }) => changes.length === 0)
  const [sender, ...others] = exact.length > 0 ? exact : senders
  if (!sender) throw new Refusal(`The form has no button that sends "${excerpt(name)}" from there with that context.`)
  return {
    action: name,
    data: sender.changes.reduce((changed, [path, value]) => withValue(changed, path, value), data),
    source: others.length === 0 ? { component: sender.button.id, path: sender.button.row } : undefined,
  }
}
