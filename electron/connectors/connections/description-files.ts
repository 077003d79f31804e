import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { present, Refusal } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { type Description, readDescription } from '#shared/openapi/description.ts'
import type { Operation } from '#shared/openapi/operation.ts'
import { own } from '#shared/value.ts'
import { decode, stampOf } from '../../workspace/files.ts'
import { homeFolder } from '../../workspace/home.ts'
import { writeWhole } from '../../workspace/writing.ts'
import { asJson, isJson, parsed } from './yaml-as-json.ts'

// A description may have many megabytes, and every command and start-up checks the workflows that use it. So what was
// read of a large one is kept in a small file, and the description is opened only for what that lacks.

const LARGE_BYTES = 100 * 1024
/** Raise it when the reader gives something else than before. */
const READER = 2

/** YAML `isCopied` as JSON, which is quick to read again. */
type Index = Omit<Description, 'read'> & { stamp: string; isCopied: boolean; read: Record<string, Operation> }

export function keptFile(key: string, ending: string): string {
  return path.join(homeFolder(), 'descriptions', `${hash('sha256', key).slice(0, 32)}.${ending}`)
}

export function descriptionInJson(json: string): Description {
  return readDescription(parsed(() => JSON.parse(json)))
}

/** A megabyte of YAML takes a second to read, so a child process does that. */
export async function asJsonAside(text: string, signal: AbortSignal): Promise<string> {
  if (isJson(text) || text.length < LARGE_BYTES) return asJson(text)
  const { inChild } = await import('../processes/pool.ts')
  return inChild('yamlAsJson', text, signal)
}

function textOf(file: string): string {
  const text = decode(fs.readFileSync(file))
  if (text === undefined) throw new Refusal('It is not text in UTF-8. Give the JSON or YAML file.')
  return text
}

/** Undefined unless it is of the file as that is now. */
function readIndex(file: string): Index | undefined {
  try {
    const index: Index = JSON.parse(fs.readFileSync(keptFile(file, 'index.json'), 'utf8'))
    return index.stamp === `${READER} ${stampOf(file)}` ? index : undefined
  } catch {
    return undefined
  }
}

/** `json` is the file's content, if that is in hand. */
function throughIndex(file: string, known: Index | undefined, json?: { text: string; stamp?: string }): Description {
  const copy = keptFile(file, 'json')
  let whole: Description | undefined
  let index = known
  if (!index) {
    const stamp = `${READER} ${json?.stamp ?? stampOf(file)}`
    const written = textOf(file)
    const text = json?.text ?? asJson(written)
    whole = descriptionInJson(text)
    index = { stamp, isCopied: !isJson(written), operations: whole.operations, server: whole.server, read: {} }
    if (index.isCopied) writeWhole(copy, text)
    writeWhole(keptFile(file, 'index.json'), JSON.stringify(index))
  }
  const { operations, server, read, isCopied } = index
  return {
    operations,
    server,
    read(summary) {
      const earlier = own(read, summary.id)
      if (earlier) return earlier
      whole ??= descriptionInJson(asJson(textOf(isCopied && fs.existsSync(copy) ? copy : file)))
      const operation = whole.read(summary)
      read[summary.id] = operation
      writeWhole(keptFile(file, 'index.json'), JSON.stringify(index))
      return operation
    },
  }
}

/** A fault is kept too, or a large file that is broken would be read at every check. */
const known = new Map<string, { stamp: string | undefined; found: Description | Refusal }>()

function keep(file: string, stamp: string | undefined, read: () => Description): void {
  try {
    known.set(file, { stamp, found: read() })
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    known.set(file, { stamp, found: error })
  }
}

function isLarge(file: string): boolean {
  const stats = fs.statSync(file)
  if (!stats.isFile()) throw new Refusal('It is a folder. Give the JSON or YAML file.')
  if (stats.size > LIMITS.outputBytes)
    throw new Refusal(`It is larger than ${megabytes(LIMITS.outputBytes)}. Give a part of it.`)
  return stats.size >= LARGE_BYTES
}

const isKnown = (file: string): boolean => known.has(file) && known.get(file)?.stamp === stampOf(file)

export function descriptionInFile(file: string): Description {
  if (!isKnown(file))
    keep(file, stampOf(file), () =>
      isLarge(file) ? throughIndex(file, readIndex(file)) : descriptionInJson(asJson(textOf(file))),
    )
  const { found } = present(known.get(file))
  if (found instanceof Refusal) throw found
  return found
}

/** Does beforehand what would make `descriptionInFile` hold up this process. */
export async function readAhead(file: string): Promise<void> {
  if (isKnown(file) || !/\.ya?ml$/i.test(file) || !isLarge(file) || readIndex(file)) return
  const stamp = stampOf(file)
  const json = await asJsonAside(textOf(file), new AbortController().signal).catch((error: unknown) =>
    error instanceof Refusal ? error : Promise.reject(error),
  )
  if (json instanceof Refusal) known.set(file, { stamp, found: json })
  else keep(file, stamp, () => throughIndex(file, undefined, { text: json, stamp }))
}
