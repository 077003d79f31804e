import { isObject, isSame, type Json, type JsonObject } from '../value.ts'
import { described, excerpt, oneOf, suggestion } from '../wording.ts'
import { matches } from './catalog.ts'
import { chosenOf, type FilledForm, fillForm } from './field-values.ts'
import type { Answer, AnswerFault, Form } from './form.ts'
import {
  actionOf,
  buttonsOf,
  contextOf,
  fieldsOf,
  itemsOf,
  layOut,
  nameOf,
  type Part,
  partsOf,
  textOf,
} from './parts.ts'
import { keysOf, pointerTo, valueAt, withValue } from './pointer.ts'
import { SINGLE_CHOICE } from './standard.ts'

function faultAt(part: Part, reason: string): AnswerFault {
  // A button's checks hold for every button, so its label would mislead.
  const message = part.kind === 'Button' && part.row === '/' ? reason : `${nameOf(part)}: ${reason}`
  return { component: part.id, ...(part.row !== '/' && { path: part.row }), message }
}

/** Sets the values that fields are bound to, and refuses a change to any other. */
function applyAnswer(form: Form, given: Json): { data: JsonObject; refusals: string[] } {
  const opening = fillForm(form)
  const bound = new Set(fieldsOf(opening.root).map(({ path }) => path))
  const holders = new Set([...bound].map(keysOf).flatMap((keys) => keys.map((_, end) => pointerTo(keys.slice(0, end)))))
  const refusals: string[] = []
  let data = opening.data

  function apply(value: Json, keys: string[]): void {
    const path = pointerTo(keys)
    const name = excerpt(path.slice(1))
    const opened = valueAt(opening.data, keys)
    if (isSame(value, opened) || isSame(value, valueAt(form.data, keys))) return
    if (opened === undefined) {
      const known = [...bound].map((path) => path.slice(1))
      refusals.push(`The form has no field "${name}".${suggestion(name, known)}`)
    } else if (bound.has(path)) {
      data = withValue(data, path, value)
    } else if (keys.length > 0 && !holders.has(path)) {
      refusals.push(`"${name}" cannot be changed: the form has no field for it.`)
    } else if (Array.isArray(opened) && itemsOf(value).length !== opened.length) {
      refusals.push(`"${name}" needs a list of ${opened.length}: an answer cannot add or remove rows.`)
    } else if (Array.isArray(opened) || isObject(value)) {
      for (const [key, item] of Object.entries(value ?? {})) apply(item, [...keys, key])
    } else {
      refusals.push(`${name ? `"${name}"` : 'The answer'} needs keys with values, not ${described(value)}.`)
    }
  }

  apply(given, [])
  return { data, refusals }
}

function failedChecks({ props }: Part): string[] {
  const failed = itemsOf(props.checks)
    .filter(isObject)
    .filter((check) => check.condition !== true)
  if (failed.length > 0) return failed.map(({ message }) => textOf(message))
  const [pattern, text] = [textOf(props.validationRegexp), textOf(props.value)]
  return pattern && text && !matches(pattern, text) ? [`Needs to match the pattern ${pattern}`] : []
}

/** The button that was pressed, or why there is no telling. */
function pressedButton(root: Part, { action, source }: Answer): Part | string {
  const buttons = buttonsOf(root)
  const named = buttons.filter((button) => actionOf(button) === action)
  if (named.length === 0) {
    const actions = [...new Set(buttons.map((button) => `"${actionOf(button)}"`))]
    return `The form has no action "${excerpt(action)}".${actions.length > 0 ? ` Use ${oneOf(actions)}.` : ''}`
  }
  const [button, ...others] = named.filter(({ id, row }) => !source || (id === source.component && row === source.path))
  if (!button) return `The form has no such button for "${action}".`
  const isClear = others.every((other) => isSame(contextOf(other), contextOf(button)))
  return isClear ? button : `Several buttons send "${action}", each with its own values. Press one of them in the app.`
}

/** While a form is open every choice is a list, as A2UI has it. An option that is a number comes out as one. */
function withSingleChoices({ components }: Form, root: Part, filled: JsonObject): JsonObject {
  const singles = new Map(components.filter(({ variant }) => variant === SINGLE_CHOICE).map((one) => [one.id, one]))
  return fieldsOf(root).reduce((data, { id, path }) => {
    if (!singles.has(id)) return data
    const [chosen = null] = chosenOf(valueAt(filled, keysOf(path)) ?? null)
    const options = itemsOf(singles.get(id)?.options).map((option) => (isObject(option) ? option.value : option))
    return withValue(data, path, options.find((option) => chosen !== null && textOf(option) === chosen) ?? chosen)
  }, filled)
}

function valuesOf(form: Form, { data: filled, root }: FilledForm, button: Part): JsonObject {
  const data = withSingleChoices(form, root, filled)
  const isPressed = ({ id, row }: Part): boolean => id === button.id && row === button.row
  const sender = data === filled ? button : buttonsOf(layOut(form.components, data)).find(isPressed)
  return { ...data, ...contextOf(sender ?? button) }
}

/** What an answer to a valid form gives, or all that is wrong with it. */
export function checkAnswer(form: Form, answer: Answer): { values: JsonObject } | { faults: AnswerFault[] } {
  const { data: typed, refusals } = applyAnswer(form, answer.data)
  const filled = fillForm(form, typed)
  const { root, misfits } = filled
  const button = pressedButton(root, answer)
  if (typeof button === 'string') return { faults: [{ component: null, message: button }] }

  const unfit = new Set(misfits.map(({ field }) => field.path))
  const checked = partsOf(root).filter(({ path }) => path === undefined || !unfit.has(path))
  const faults = [
    ...refusals.map((message) => ({ component: null, message })),
    ...misfits.map(({ field, reason }) => faultAt(field, reason)),
    ...checked.flatMap((part) => failedChecks(part).map((reason) => faultAt(part, reason))),
  ]
  if (faults.length === 0) return { values: { ...valuesOf(form, filled, button), action: answer.action } }
  // Two buttons often carry the same check, and one telling is enough.
  const buttonIds = new Set<string | null>(buttonsOf(root).map(({ id }) => id))
  const same = Map.groupBy(faults, ({ component, message }) => `${buttonIds.has(component) || component} ${message}`)
  return { faults: [...same.values()].flatMap((group) => group.slice(0, 1)) }
}
