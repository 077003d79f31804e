import { writeCondition } from '../../conditions/condition.ts'
import type { OperatorName } from '../../conditions/operators.ts'
import { present } from '../../errors.ts'
import { patternFault } from '../../expr/patterns.ts'
import type { Place } from '../../flow/file/yaml.ts'
import { linkKeysOf, type RouteTest } from '../../routes/conditions.ts'
import type { JsonObject, KeyPath } from '../../value.ts'
import { excerpt } from '../../wording.ts'
import { Draft, type Found } from '../draft.ts'
import { filledIn } from '../expressions.ts'
import { Entry, SourceFault } from '../source.ts'
import { ROUTE_HEADING } from './heading.ts'

// A Response Condition's routes, written out as its manual writes them. They name tasks, but do not describe them.

const KINDS = new Map<string, OperatorName | 'question' | 'always'>([
  ['contains', 'contains'],
  ['does not contain', 'lacks'],
  ['equals', 'equals'],
  ['does not equal', 'differs'],
  ['matches regex', 'matches'],
  ['llm eval', 'question'],
  ['always', 'always'],
])
const FIELDS = new Map([
  ['value / llm question', 'value'],
  ['llm question', 'value'],
  ['target task', 'target'],
])

function conditionIn(condition: Entry, value: Entry): RouteTest {
  const kind = KINDS.get(condition.choice(...KINDS.keys())) ?? 'always'
  if (kind === 'always') value.given?.warn('Always takes no value, so this is left out.')
  const fault = kind === 'matches' && patternFault(value.text())
  if (fault) value.warn(`${fault} Rewrite it in the Routes grid.`)
  if (kind === 'always' || kind === 'question') return { kind, value: kind === 'always' ? '' : value.text() }
  const row = { field: { path: ['output', 'text'] }, operator: kind, value: value.text() }
  return { kind: 'condition', value: writeCondition({ match: 'all', rows: [row] }) }
}

function workflowOf(id: string, list: Entry): Draft {
  const draft = new Draft(id)
  draft.top = { title: 'Routes', description: 'Routes the response that it is given as its input.' }
  const [response, gateway] = [draft.newId('response'), draft.newId('routes')]
  draft.add(response, 'set', { value: filledIn('input') })
  draft.add(gateway, 'exclusive')
  draft.link(response, gateway)
  list.warn('A list of routes does not hold the task that it belongs to, so the run’s input stands for its response.')

  // A step is added once a link leads to it, or it would be a first step.
  const ends: { continue?: string; abort?: string } = {}
  function endOf(does: keyof typeof ends): string {
    ends[does] ??=
      does === 'abort'
        ? draft.add(draft.newId('abort'), 'stop', { status: 'failed' })
        : draft.add(draft.newId('next'), 'set', { title: 'Continue', value: filledIn('incoming.text') })
    return ends[does]
  }

  const tasks = new Map<string, string>()
  function taskNamed(target: Entry): string {
    const title = target.word()
    if (!tasks.has(title)) {
      tasks.set(title, draft.add(draft.newId(title.toLowerCase()), 'agent', { title }))
      target.warn(
        `The list does not say what "${excerpt(title)}" does. Write that step’s instructions before you run it.`,
      )
    }
    return tasks.get(title) ?? ''
  }

  const seen = new Set<string>()
  let hasAlways = false
  for (const [, route] of list.pairs()) {
    if (hasAlways) {
      route.warn('An earlier route always matches, so this one is left out.')
      continue
    }
    const { condition, value, action, target } = route.keys('condition', 'value', 'action', 'target')
    const does = action.choice('continue', 'abort', 'go to task')
    if (does !== 'go to task') target.given?.warn('Only Go to Task has a target, so this is left out.')
    const read = conditionIn(condition, value)
    const key = `${read.kind} ${read.value}`
    if (seen.has(key)) {
      route.warn('An earlier route has the same condition, so this one is left out.')
      continue
    }
    seen.add(key)
    const to = does === 'go to task' ? taskNamed(target) : endOf(does)
    hasAlways = read.kind === 'always'
    // The grid knows Continue by the default link.
    draft.link(gateway, to, hasAlways && does === 'continue' ? { default: true } : linkKeysOf(read))
  }
  if (!hasAlways) draft.link(gateway, endOf('continue'), { default: true })
  return draft
}

/** Each `Route 1` begins another list. */
export function routeListsIn(text: string): Found[] {
  const lists: { routes: Record<string, JsonObject>; places: Map<string, Place> }[] = []
  let heading = ''
  for (const [index, whole] of text
    .replace(/^\uFEFF/, '')
    .split(/\r\n|\r|\n/)
    .entries()) {
    const [line, place] = [whole.trim(), { line: index + 1, column: whole.search(/\S/) + 1 }]
    if (line === '') continue
    const [, number] = ROUTE_HEADING.exec(line) ?? []
    if (number !== undefined) heading = `route_${Number(number)}`
    if (lists.length === 0 || (number !== undefined && Number(number) === 1))
      lists.push({ routes: {}, places: new Map() })
    const { routes, places } = present(lists.at(-1))
    const colon = line.indexOf(':')
    if (number === undefined && colon < 1)
      throw new SourceFault('This needs a field and its value, such as "Action: Abort".', place)
    const label = line.slice(0, colon).trim().toLowerCase().replace(/\s+/g, ' ')
    const field = FIELDS.get(label) ?? label
    const path = number === undefined ? [heading, field] : [heading]
    if (places.has(path.join('.'))) throw new SourceFault('This is given twice. Keep one.', place, path)
    places.set(path.join('.'), place)
    routes[heading] = number === undefined ? { ...routes[heading], [field]: line.slice(colon + 1).trim() } : {}
  }
  return lists.map(({ routes, places }, index) => {
    const placeOf = (path: KeyPath): Place =>
      places.get(path.join('.')) ?? places.get(`${path[0]}`) ?? { line: 1, column: 1 }
    const id = index === 0 ? 'routes' : `routes-${index + 1}`
    return { id, entry: new Entry(routes, { placeOf, warnings: [] }), read: (list) => workflowOf(id, list) }
  })
}
