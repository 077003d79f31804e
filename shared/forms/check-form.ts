import { MessageProcessor, STRICT_VALIDATION } from '@a2ui/web_core/v0_9'
import { messageOf } from '../errors.ts'
import { holdsTemplate } from '../schema/parameters.ts'
import { isObject, type JsonObject } from '../value.ts'
import { suggestion } from '../wording.ts'
import { catalog } from './catalog.ts'
import { checkComponent, type FormProblem, isUnfilled, under } from './check-component.ts'
import { checkRules } from './check-rules.ts'
import { DATE_EXAMPLES, dateKindOf, dateRangeOf } from './dates.ts'
import { fillForm, sliderRangeOf } from './field-values.ts'
import { type Form, formMessages } from './form.ts'
import { buttonsOf, childIdsOf, FIELD_KINDS, fieldsOf, textOf } from './parts.ts'
import { valueAt } from './pointer.ts'
import { standardComponent } from './standard.ts'

/** Whether a template decides which components there are, or where. */
function hasUnfilledTree(components: JsonObject[]): boolean {
  return components.some((item) => {
    const ids = childIdsOf(item).map(({ id }) => id)
    return [item.id, item.component, item.children, item.tabs, ...ids, ...[item.tabs ?? []].flat()].some(isUnfilled)
  })
}

function checkTree(components: JsonObject[]): FormProblem[] {
  const problems: FormProblem[] = []
  const indexOf = new Map<string, number>()
  for (const [index, { id }] of components.entries()) {
    if (typeof id !== 'string') continue
    if (!indexOf.has(id)) indexOf.set(id, index)
    else problems.push({ path: [index, 'id'], message: `Two components have the id "${id}". Give each its own.` })
  }
  if (indexOf.keys().some(isUnfilled)) return problems
  const root = indexOf.get('root')
  if (root === undefined) {
    return [
      ...problems,
      { path: [], message: 'The form needs a component with the id "root", which holds the others.' },
    ]
  }

  const reached = new Set<number>()
  function visit(index: number, above: number[]): void {
    reached.add(index)
    for (const { id, at } of childIdsOf(components[index] ?? {}).filter(({ id }) => !isUnfilled(id))) {
      const [child, path] = [indexOf.get(id), [index, ...at]]
      if (child === undefined) {
        const known = [...indexOf.keys()]
        problems.push({ path, message: `No component has the id "${id}".${suggestion(id, known)}`, known })
      } else if (child === index || above.includes(child)) {
        problems.push({ path, message: `"${id}" would be inside itself. Take it out of here.` })
      } else if (!reached.has(child)) visit(child, [...above, index])
    }
  }
  visit(root, [])
  if (problems.length > 0 || hasUnfilledTree(components)) return problems
  return [...indexOf]
    .filter(([, index]) => !reached.has(index))
    .map(([id, index]) => ({
      path: [index],
      message: `"${id}" is never shown. Make it a child of another, or remove it.`,
    }))
}

function checkEach({ components }: Form, check: (component: JsonObject) => FormProblem[]): FormProblem[] {
  return components.flatMap((written, index) =>
    under([index], check(standardComponent(written))).map(({ path, ...rest }) => ({
      // The short spelling of a check has no "condition" to point at.
      path: path.filter((key, at) => key !== 'condition' || valueAt(components, path.slice(0, at + 1))),
      ...rest,
    })),
  )
}

/** What keeps a form from being drawn. */
export function checkDrawing(form: Form): FormProblem[] {
  try {
    const problems = checkEach(form, checkComponent)
    // What a faulty component holds is not known, so the tree waits for it to be mended.
    if (problems.length === 0) problems.push(...checkTree(form.components))
    if (problems.length > 0) return under(['components'], problems)
    // The library has the last word. It would take a run's data for bindings, so it gets none.
    if (!holdsTemplate(form.components)) {
      const processor = new MessageProcessor([catalog], undefined, { validationConfig: STRICT_VALIDATION })
      const messages: unknown = formMessages('form', { components: form.components })
      processor.processMessages(messages as Parameters<typeof processor.processMessages>[0])
    }
    fillForm(form)
    return []
  } catch (error) {
    return [{ path: ['components'], message: messageOf(error) }]
  }
}

function checkField(field: JsonObject): FormProblem[] {
  const { id, component: kind, value, min, max } = field
  if (!FIELD_KINDS.includes(textOf(kind))) return []
  if (!isUnfilled(value) && valueAt(value, ['path']) === undefined) {
    const message = `"${id}" has nowhere to keep its answer. Give it "value": {"path": "/${id}"}, and put what it opens with in "data".`
    return [{ path: value === undefined ? [] : ['value'], message }]
  }
  if (isUnfilled(min) || isUnfilled(max)) return []
  const range = kind === 'Slider' ? sliderRangeOf(field) : dateRangeOf(field)
  if (range.min !== undefined && range.max !== undefined && range.min > range.max) {
    return [{ path: ['max'], message: '"max" cannot be less than "min".' }]
  }
  if (holdsTemplate(field)) return []
  return (['min', 'max'] as const)
    .filter((key) => field[key] && !isObject(field[key]) && range[key] === undefined)
    .map((key) => ({ path: [key], message: `"${key}" needs ${DATE_EXAMPLES[dateKindOf(field)]}.` }))
}

/** What keeps a form that can be drawn from being answered. */
function checkAnswering(form: Form): FormProblem[] {
  const { components } = form
  const { root } = fillForm(form)
  const problems = components.flatMap((component, index) => under([index], checkField(component)))
  for (const { id, path } of fieldsOf(root).filter(({ path }) => /^\/($|action(\/|$))/.test(path))) {
    problems.push({
      path: [components.findIndex((component) => component.id === id), 'value', 'path'],
      message: `A field cannot be bound to "${path}", which an answer needs for its action. Use another path.`,
    })
  }
  const mayGainButton =
    hasUnfilledTree(components) ||
    components.some(({ action }) => isUnfilled(action) || isUnfilled(valueAt(action, ['event']))) ||
    (components.some(({ children }) => isObject(children)) &&
      components.some(({ action }) => valueAt(action, ['event'])) &&
      (holdsTemplate(components) || holdsTemplate(form.data ?? {})))
  if (buttonsOf(root).length === 0 && !mayGainButton) {
    const message = 'Nothing sends the form. Show a Button with an action such as {"event": {"name": "approve"}}.'
    problems.push({ path: [], message })
  }
  return under(['components'], problems)
}

/** All that is wrong with a form, before its templates are filled or after. */
export function checkForm(form: Form): FormProblem[] {
  const problems = checkDrawing(form)
  if (problems.length > 0) return problems
  const unanswerable = checkAnswering(form)
  return unanswerable.length > 0 ? unanswerable : under(['components'], checkEach(form, checkRules))
}
