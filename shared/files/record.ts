import { megabytes } from '../limits.ts'
import { isObject, type Json, jsonOf, toText, type Value } from '../value.ts'

/** A file inside data. Its bytes are stored apart, under their SHA-256. `type` is a media type, such as `image/png`. */
export type FileRecord = { $file: string; name: string; type: string; size: number }

export const UNKNOWN_TYPE = 'application/octet-stream'

export const LARGEST_FILE = 500 * 1024 * 1024

/** The `$file` of a watched file whose bytes could not be read. */
export const UNREAD = '0'.repeat(64)

const LONGEST_NAME = 120
const LONGEST_RECORD = 2000

export function fileTooLarge(name: string): string {
  return `${name} is larger than the ${megabytes(LARGEST_FILE)} that a file in a run can be. Split it, or give its path to a script.`
}

export function isHash(text: string): boolean {
  return /^[0-9a-f]{64}$/.test(text)
}

/** By its shape alone. Anyone can write such a record, so it does not say that a run may open it. */
export function isFile(value: unknown): value is FileRecord {
  if (!isObject(value) || typeof value.$file !== 'string' || !isHash(value.$file)) return false
  return typeof value.name === 'string' && typeof value.type === 'string' && typeof value.size === 'number'
}

/** The same bytes under two names are two files. */
export function fileKey({ $file, name }: FileRecord): string {
  return `${$file} ${name}`
}

/** The file that a value is, by its data or its text, or that a reply has as its body. */
export function fileOf({ text, data }: Value): FileRecord | undefined {
  const inData = isObject(data) && 'status' in data ? data.body : data
  const file = isFile(inData) ? inData : text.length < LONGEST_RECORD && jsonOf(text)
  return isFile(file) ? file : undefined
}

/** Every file in some data or its texts, at any depth, each once, and without any fields that a step has added to its record. */
export function filesIn(data: Json | undefined): FileRecord[] {
  const found = new Map<string, FileRecord>()
  function visit(part: Json | undefined): void {
    if (typeof part === 'string') replaceFiles(part, (file) => String(visit(file)))
    if (typeof part !== 'object' || part === null) return
    if (isFile(part)) found.set(fileKey(part), { $file: part.$file, name: part.name, type: part.type, size: part.size })
    for (const inner of Array.isArray(part) ? part : Object.values(part)) visit(inner)
  }
  visit(data)
  return [...found.values()]
}

/** A record as JSON, on one line or several. Its four values are all texts or numbers. */
const RECORD_IN_TEXT = /\{(?:\s*"(?:\$file|name|type|size)":\s*(?:"(?:[^"\\\n]|\\.){0,1000}"|\d+)\s*,?){4}\s*\}/g

/** A template writes a file into a text as JSON. This puts something else in the place of each. */
export function replaceFiles(text: string, replace: (file: FileRecord) => string): string {
  if (!text.includes('"$file"')) return text
  return text.replace(RECORD_IN_TEXT, (json) => {
    const record = jsonOf(json)
    return isFile(record) ? replace(record) : json
  })
}

/** Every file that some texts have in them, each once. */
export function filesInText(...texts: string[]): FileRecord[] {
  return filesIn(texts)
}

/** Those that a value has in its text or in its data. */
export function filesOfValue({ text, data }: Value): FileRecord[] {
  return filesIn([text, data])
}

/** Those that a value has in its data, and not in its text, as a mail has its attachments. */
export function filesOnlyInData({ text, data }: Value): FileRecord[] {
  const inText = new Set(filesInText(text).map(({ $file }) => $file))
  return filesIn(data).filter(({ $file }) => !inText.has($file))
}

/** A value's text, with every file of the value in it. */
export function textWithFiles(value: Value): string {
  return [value.text, ...filesOnlyInData(value).map(toText)].join('\n\n')
}

export function withFileNames(text: string): string {
  return replaceFiles(text, ({ name }) => safeName(name))
}

/** Whether a text is one file or a list of them, and says nothing else. */
export function isOnlyFiles(text: string): boolean {
  return text.includes('"$file"') && /^[\s,[\]]*$/.test(replaceFiles(text, () => ''))
}

/** Windows drops these from a name's end, and dots alone name a folder. */
const LOOSE_END = /(?<![.\s])[.\s]+$/

/** A name from outside as one that any system can store and show: no folders, and no marks that turn it round. */
export function safeName(given: string): string {
  const name = (given.split(/[/\\]/).findLast(Boolean) ?? '')
    .toWellFormed()
    .replace(/[\p{Cc}\p{Bidi_Control}<>:"|?*]/gu, '_')
    .replace(LOOSE_END, '')
    .trim()
    .replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, '$1_')
  const extension = /\.\w{1,10}$/.exec(name)?.[0] ?? ''
  const letters = [...name.slice(0, Math.min(name.length - extension.length, LONGEST_NAME * 2))].slice(0, LONGEST_NAME)
  // Most disks allow a name 255 bytes.
  while (new TextEncoder().encode(letters.join('')).length > 240) letters.pop()
  return (letters.join('') + extension).replace(LOOSE_END, '') || 'file'
}
