import { type KeyPath, own } from '../value.ts'
import { type Chip, readChip } from './chips.ts'
import { COMMENT_OR_STRING } from './syntax.ts'
import { templateSpans } from './tokens.ts'

// Expressions and templates in plain words.

/** A step's title, by its id. Without one, the id is shown. */
export type TitleOf = (id: string) => string | undefined

/** A piece of a text: words that stand as they are, or what an expression puts in. */
export interface Part {
  /** `Item › sku`, `Today`, or the words themselves. */
  label: string
  /** For where there is little room: `sku`. */
  short: string
  /** Set on all but plain words. */
  source?: string
  /** Set where the source is one field. */
  chip?: Chip
}

export const SOURCE_LABELS: Record<string, string> = {
  item: 'Item',
  parent_item: 'Outer item',
  index: 'Place in the list',
  output: 'Output',
  incoming: 'Incoming',
  input: 'Input text',
  inputs: 'Inputs',
  steps: 'Steps',
  state: 'Remembered',
  trigger: 'Worker',
  run: 'Run',
  round: 'Round',
}
const RUN_LABELS = { date: 'Today', started: 'Start time', last_success: 'Last success', id: 'Run id' }
const VALUE_LABELS = { text: 'Text', data: 'Data' }

/** The words of a path, such as `['Item', 'sku']`. */
export function wordsOf([name, ...keys]: KeyPath, titleOf?: TitleOf): string[] {
  const ofRun = name === 'run' && keys.length === 1 && own(RUN_LABELS, `${keys[0]}`)
  if (ofRun) return [ofRun]
  const id = name === 'steps' && keys.length > 0 ? `${keys.shift()}` : undefined
  const source = id === undefined ? (own(SOURCE_LABELS, `${name}`) ?? `${name}`) : titleOf?.(id) || id
  const words = keys.map((key) =>
    typeof key === 'string' ? key || '(no name)' : key === 0 ? 'First' : `No. ${key + 1}`,
  )
  if (id === undefined && name !== 'incoming' && name !== 'output') return [source, ...words]
  const [side, ...inner] = words
  if (side === 'data' && inner.length > 0) return [source, ...inner]
  return [source, ...(side === undefined ? [] : [own(VALUE_LABELS, side) ?? side]), ...inner]
}

/** `Item › sku` for `item.sku`. */
export function labelOf(path: KeyPath, titleOf?: TitleOf): string {
  return wordsOf(path, titleOf).join(' › ')
}

function fieldPart(source: string, chip: Chip, titleOf: TitleOf | undefined): Part {
  const words = wordsOf(chip.path, titleOf)
  const start = chip.format?.kind === 'count' ? 'Count of ' : ''
  // A step's name says more than "Text" or "Data".
  const isWhole = chip.path[0] === 'steps' && chip.path.length === 3
  return { label: start + words.join(' › '), short: start + words.at(isWhole ? 0 : -1), source, chip }
}

function words(text: string): Part[] {
  return text === '' ? [] : [{ label: text, short: text }]
}

const KEY = String.raw`\.\??[A-Za-z_]\w*\b(?!\s*\()|\[\??(?:\d+|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\]`
const PATHS = new RegExp(String.raw`${COMMENT_OR_STRING.source}|(?<![\w.?])(?<path>[a-z_]+\b(?:${KEY})*)`, 'g')

/** A bare expression with its fields named: `item.stock < 5` gives `Item › stock` and ` < 5`. */
export function expressionParts(source: string, titleOf?: TitleOf): Part[] {
  const whole = readChip(source)
  if (whole) return [fieldPart(source, whole, titleOf)]
  const parts: Part[] = []
  let position = 0
  for (const { index, groups } of source.matchAll(PATHS)) {
    const path = groups?.path
    const chip = path && readChip(path)
    if (!chip) continue
    parts.push(...words(source.slice(position, index)), fieldPart(path, chip, titleOf))
    position = index + path.length
  }
  return [...parts, ...words(source.slice(position))]
}

/** A whole expression as one part. */
export function expressionPart(source: string, titleOf?: TitleOf): Part {
  const parts = expressionParts(source.trim(), titleOf)
  const joined = (key: 'label' | 'short'): string => parts.map((part) => part[key]).join('')
  return {
    label: joined('label'),
    short: joined('short'),
    source,
    chip: parts.length === 1 ? parts[0]?.chip : undefined,
  }
}

/** A text with one part for each template: `reports/`, `Today` and `.md`. One that is not closed stays words. */
export function templateParts(text: string, titleOf?: TitleOf): Part[] {
  const parts: Part[] = []
  let position = 0
  for (const { start, end } of templateSpans(text)) {
    if (end === undefined) break
    parts.push(...words(text.slice(position, start - 2)), expressionPart(text.slice(start, end), titleOf))
    position = end + 2
  }
  return [...parts, ...words(text.slice(position))]
}

/** `reports/‹Today›.md`, for where only text can be shown. */
export function templateInWords(text: string, titleOf?: TitleOf): string {
  return templateParts(text, titleOf)
    .map(({ short, source }) => (source === undefined ? short : `‹${short}›`))
    .join('')
}
