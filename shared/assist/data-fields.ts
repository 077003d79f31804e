import { labelOf, SOURCE_LABELS, type TitleOf, wordsOf } from '../expr/labels.ts'
import { spell } from '../expr/reads.ts'
import type { Site } from '../flow/check/expressions.ts'
import type { GraphStep } from '../flow/graph/graph.ts'
import { namesAt, shapeReaching } from '../flow/shapes/shapes.ts'
import { isDate, parseMoment } from '../moment.ts'
import { isFileShape, optionsOf, type Shape, shapeAt, UNKNOWN } from '../schema/shape.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { TRIGGER_SAMPLE } from '../triggers/shape.ts'
import type { KeyPath } from '../value.ts'
import { stepsBefore } from './expressions.ts'

// The data that can be used at a place, as a tree to point at.

export type DataType = 'text' | 'number' | 'boolean' | 'date' | 'list' | 'record' | 'file' | 'unknown'

export interface DataField {
  path: KeyPath
  /** The bare CEL that reads it. */
  expression: string
  /** `Item › sku`. */
  label: string
  /** `sku`. */
  name: string
  /** A CSV's column of numbers counts as `number`, though its cells are text: `shape.untyped` is then set. */
  type: DataType
  /** What a file, a pin or a run had here. */
  sample: string | undefined
  shape: Shape
}

/** One place that data comes from: the row, a step, the inputs, the run. */
export interface DataSource {
  key: string
  label: string
  step?: GraphStep
  /** The step whose run would tell what its fields are. Set only while they are not known. */
  awaits?: GraphStep
  fields: DataField[]
}

const isNull = (shape: Shape): boolean => shape.kind === 'literal' && shape.value === null
const presentIn = (shape: Shape): Shape[] => optionsOf(shape).filter((option) => !isNull(option))

function typeOfOption(shape: Shape): DataType {
  if (shape.kind === 'record') return isFileShape(shape) ? 'file' : 'record'
  const kind = shape.kind === 'literal' ? typeof shape.value : shape.kind
  if (kind === 'number' || kind === 'boolean' || kind === 'date' || kind === 'list') return kind
  if (kind !== 'string') return 'unknown'
  const example = `${shape.example ?? ''}`
  if (shape.untyped) return 'number'
  if (shape.untypedDate) return 'date'
  return /^\d{4}-/.test(example) && (isDate(example) || parseMoment(example) !== undefined) ? 'date' : 'text'
}

export function titlesAt({ graph }: Site): TitleOf {
  return (id) => graph.byId.get(id)?.step.title
}

function fieldWith(site: Site, path: KeyPath, shape: Shape): DataField {
  const options = presentIn(shape)
  const [type = 'unknown', another] = new Set(options.map(typeOfOption))
  const example = options.find((option) => option.example !== undefined)?.example
  const words = wordsOf(path, titlesAt(site))
  const isTime = path[0] === 'run' && path.length === 2 && path[1] !== 'id'
  return {
    path,
    expression: spell(path),
    label: words.join(' › '),
    name: words.at(-1) ?? '',
    type: isTime ? 'date' : another ? 'unknown' : type,
    sample: example === undefined ? undefined : `${example}`,
    shape,
  }
}

/** The field at a path, or undefined if the shapes say that there is none. */
export function fieldAt(site: Site, path: KeyPath): DataField | undefined {
  const shape = shapeReaching(site, path)
  return shape.kind === 'absent' ? undefined : fieldWith(site, path, shape)
}

/** A record's fields, or a list's first item. */
export function fieldsIn(site: Site, { path, shape }: Pick<DataField, 'path' | 'shape'>): DataField[] {
  const keys = optionsOf(shape).flatMap((option): KeyPath => {
    if (option.kind === 'list') return option.item.kind === 'unknown' ? [] : [0]
    return option.kind === 'record' ? Object.keys(option.fields).filter((key) => key !== '$file') : []
  })
  return Array.from(new Set(keys), (key) => {
    const inner = shapeAt(shape, [key])
    return fieldWith(site, [...path, key], inner.kind === 'absent' ? UNKNOWN : inner)
  })
}

/** Whether a sample could say more of it. */
function isUntold(shape: Shape): boolean {
  return presentIn(shape).some((option) => {
    if (option.kind === 'list') return isUntold(option.item)
    if (option.kind !== 'record') return option.kind === 'unknown'
    const fields = Object.values(option.fields)
    return fields.length === 0 ? option.others !== undefined : fields.some(({ kind }) => kind === 'unknown')
  })
}

/** With one plain link, what comes in is what the step before gives, which is listed under its own name. */
function hasOwnIncoming(node: GraphStep): boolean {
  const [first, second] = node.incoming
  if (second || node.loop?.target === node) return true
  if (!first) return node.group !== undefined && node.group.step.for_each === undefined
  return Boolean(first.link.error) || first.link.carries === 'shown' || first.from.step.skip_if !== undefined
}

/** What can be read at a place, the nearest first. */
export function sourcesAt(site: Site): DataSource[] {
  const { node, inLink, info } = site
  const names = namesAt(site)
  const before = stepsBefore(site)
  const at = (...path: KeyPath): DataField[] => [fieldAt(site, path) ?? []].flat()
  const inside = (...path: KeyPath): DataField[] => at(...path).flatMap((field) => fieldsIn(site, field))
  const unsampled = (step: GraphStep | undefined): GraphStep | undefined =>
    step && !Object.hasOwn(info.samples ?? {}, step.step.id) ? step : undefined

  /** A record's own fields come first, since those are what is looked for. */
  function spread(path: KeyPath, whole: string): DataField[] {
    return at(...path).flatMap((field) => {
      if (presentIn(field.shape).length === 0) return []
      return field.type === 'record' ? [...fieldsIn(site, field), { ...field, name: whole, shape: UNKNOWN }] : [field]
    })
  }
  function ofValue(path: KeyPath, giver: GraphStep | undefined): DataSource {
    const [data] = at(...path, 'data')
    return {
      key: spell(path),
      label: labelOf(path, titlesAt(site)),
      awaits: data && isUntold(data.shape) ? unsampled(giver) : undefined,
      fields: [...spread([...path, 'data'], 'All its data'), ...at(...path, 'text')],
    }
  }
  function named(key: string, fields: DataField[], awaits?: GraphStep): DataSource[] {
    return names.includes(key) && fields.length > 0 ? [{ key, label: SOURCE_LABELS[key] ?? key, fields, awaits }] : []
  }
  const [item] = at('item')
  const nearest = before.find((step) => step !== node)

  return [
    ...named(
      'item',
      [...spread(['item'], 'The whole item'), ...at('index')],
      item && isUntold(item.shape) ? unsampled(nearest) : undefined,
    ),
    ...named('parent_item', spread(['parent_item'], 'The whole item')),
    ...(inLink ? [ofValue(['output'], node)] : []),
    ...(node && hasOwnIncoming(node) ? [ofValue(['incoming'], undefined)] : []),
    ...before
      .filter((step) => !(inLink && step === node) && stepDefinitions[step.step.type].output !== 'ending')
      .map((step) => ({ ...ofValue(['steps', step.step.id], step), step })),
    ...named('trigger', Object.hasOwn(info.samples ?? {}, TRIGGER_SAMPLE) ? inside('trigger') : []),
    ...named('inputs', [...inside('inputs'), ...at('input')]),
    ...named('state', inside('state')),
    ...named('run', [...['date', 'started', 'last_success', 'id'].flatMap((key) => at('run', key)), ...at('round')]),
  ]
}

const MOST_FIELDS = 5000

/** Every field at a place in one list, those that lie least deep first. */
export function fieldsAt(site: Site, sources = sourcesAt(site)): DataField[] {
  const found = sources.flatMap(({ fields }) => fields)
  for (const field of found) if (found.length < MOST_FIELDS) found.push(...fieldsIn(site, field))
  return found
}
