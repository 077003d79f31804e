import { isFile, safeName, withFileNames } from '../files/record.ts'
import { redactSecrets } from '../secret-looks.ts'
import { isObject, type Json, type JsonObject, jsonOf } from '../value.ts'
import { counted, excerpt } from '../wording.ts'
import type { RunStart } from './events.ts'
import { withAncestors } from './queries.ts'
import type { ItemList, RunNode, StepRun } from './state.ts'

// A subject is the few words that tell a run or a task from others like it. It goes to the tray, to notifications and
// to phones, so it has nothing in it that looks like a secret or is named as one.

const LONGEST_SUBJECT = 120
const LONGEST_ITEM = 60
/** Enough to see the whole of a secret that begins within a subject. */
const LOOKED_AT = 4000
const MOST_PARTS = 3
const DEEPEST = 3

/** Fields that say what a record is, the most telling first. */
const NAMING = ['subject', 'title', 'name', 'summary']

export function isNamedAsSecret(key: string): boolean {
  const words = key.replace(/(?<=[a-z])(?=[A-Z])/g, '_')
  return /pass(word|wd|phrase|code)|secret|credential|signature|authorization|cookie|(api|access|private).?key|token(?!s)|(?<![a-z])(pass|pwd|pin|otp|auth)(?![a-z])/i.test(
    words,
  )
}

/** A name and its value, as a form's body, an address or JSON within a text has them. */
const PAIR = /(?<![\w.[\]-])([\w.[\]-]+=)[^\s&]+|("[\w.-]+"\s*:\s*)(?:"(?:[^"\\]|\\.)*"?|\d+)/g

function withoutNamedSecrets(text: string): string {
  return text.replace(PAIR, (pair, plain?: string, quoted = '') =>
    isNamedAsSecret(plain ?? quoted) ? `${plain ?? quoted}[redacted]` : pair,
  )
}

/** Any text as a subject: on one line, short, and with no secret. */
export function asSubject(text: string, length = LONGEST_SUBJECT): string {
  // Many runs are given nothing, and the patterns take long to compile.
  if (text === '') return ''
  const plain = withoutNamedSecrets(redactSecrets(withFileNames(text.trimStart().slice(0, LOOKED_AT))))
  return excerpt(plain.replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' '), length)
}

function partsOf(value: Json, depth: number): string[] {
  if (isFile(value)) return [safeName(value.name)]
  if (typeof value === 'string' || typeof value === 'number') return [asSubject(String(value))].filter(Boolean)
  if (depth === DEEPEST) return []
  if (Array.isArray(value)) {
    const first = value.slice(0, MOST_PARTS).flatMap((item) => partsOf(item, depth + 1).slice(0, 1))
    const rest = value.length - first.length
    return first.length > 0 ? [`${first.join(', ')}${rest > 0 ? ` and ${counted(rest, 'other')}` : ''}`] : []
  }
  if (!isObject(value)) return []
  const rank = ([key, field]: [string, Json]): number => {
    const named = NAMING.indexOf(key.toLowerCase())
    if (isFile(field) || (Array.isArray(field) && isFile(field[0]))) return -1
    return named >= 0 ? named : NAMING.length + Number(typeof field === 'object')
  }
  return Object.entries(value)
    .filter(([key]) => !isNamedAsSecret(key))
    .sort((a, b) => rank(a) - rank(b))
    .values()
    .flatMap(([, field]) => partsOf(field, depth + 1))
    .take(MOST_PARTS)
    .toArray()
}

/** A text is told by its first words, a file by its name, and a record by its first few values. */
export function subjectOfValue(value: Json, length = LONGEST_SUBJECT): string {
  return excerpt([...new Set(partsOf(value, 0))].join(' · '), length)
}

/** Empty for a run that was given nothing. */
export function subjectOfInput({ input, inputs }: { input: string; inputs: JsonObject }): string {
  const data = jsonOf(input)
  const files = Object.values(inputs).flat().filter(isFile)
  const told = subjectOfValue(typeof data === 'object' && data !== null ? data : input)
  return told === '' ? subjectOfValue(inputs) : subjectOfValue(files.length > 0 ? { files, told } : told)
}

/** A run that version 0.1 started has none stored. */
export function subjectOf(start: Pick<RunStart, 'subject' | 'input' | 'inputs'>): string {
  return start.subject ?? subjectOfInput(start)
}

/** The items that something in a run is in, the outermost first. */
export function itemsAround(runNode: RunNode): StepRun[] {
  return [...withAncestors(runNode)]
    .filter((above): above is StepRun => above.kind === 'step' && above.index !== undefined)
    .reverse()
}

const itemWords = new WeakMap<ItemList, string[]>()

/** An item in words. It has its number too where the words do not tell it from the others of its list. */
export function subjectOfItem({ parent, order }: StepRun): string {
  const list = parent.kind === 'step' ? parent.list : undefined
  let told = list && itemWords.get(list)
  if (list && !told) {
    const words = list.values.map((item) => subjectOfValue(item, LONGEST_ITEM))
    const alike = Map.groupBy(words, (text) => text)
    told = words.map((text, index) => (text && alike.get(text)?.length !== 1 ? `Item ${index + 1}: ${text}` : text))
    itemWords.set(list, told)
  }
  return told?.[order] || `Item ${order + 1}`
}

/** `items` has the outermost first. What tells a task from its siblings leads, since a narrow list cuts off the end. */
export function subjectOfTask(ofRun: string, items: string[]): string {
  return [...items.toReversed(), ofRun].filter(Boolean).join(' · ')
}
