import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { parse } from 'yaml'
import { messageOf, Refusal } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { type Description, readDescription } from '#shared/openapi/description.ts'
import type { Operation } from '#shared/openapi/operation.ts'
import { type Json, own } from '#shared/value.ts'
import { decode, fileCache, stampOf } from '../../workspace/files.ts'
import { homeFolder } from '../../workspace/home.ts'
import { writeWhole } from '../../workspace/writing.ts'

// A description may have many megabytes, and every command and start-up checks the workflows that use it. So what was
// read of a large one is kept in a small file, and the description is opened only for what that lacks.

const LARGE_BYTES = 100 * 1024
/** Raise it when the reader gives something else than before. */
const READER = 1

type Index = Omit<Description, 'read'> & { stamp: string; read: Record<string, Operation> }

export function keptFile(key: string, ending: string): string {
  return path.join(homeFolder(), 'descriptions', `${hash('sha256', key).slice(0, 32)}.${ending}`)
}

/** Takes JSON or YAML. */
export function parseDescription(text: string): Json {
  try {
    if (/^\s*\{\s*"/.test(text)) return JSON.parse(text)
    return parse(text, { merge: true, uniqueKeys: false, maxAliasCount: 10_000, logLevel: 'error' })
  } catch (error) {
    const [reason = ''] = messageOf(error).split('\n')
    throw new Refusal(`It is not valid JSON or YAML: ${reason.replace(/[.:]$/, '')}. Mend it, or get it again.`)
  }
}

function readFile(file: string): Description {
  const text = decode(fs.readFileSync(file))
  if (text === undefined) throw new Refusal('It is not text in UTF-8. Give the JSON or YAML file.')
  return readDescription(parseDescription(text))
}

function readIndex(file: string): Index | undefined {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'))
  } catch {
    return undefined
  }
}

function throughIndex(file: string): Description {
  const [stamp, kept] = [`${READER} ${stampOf(file)}`, keptFile(file, 'index.json')]
  let whole: Description | undefined
  let index = readIndex(kept)
  if (index?.stamp !== stamp) {
    whole = readFile(file)
    index = { stamp, operations: whole.operations, server: whole.server, read: {} }
    writeWhole(kept, JSON.stringify(index))
  }
  const { operations, server, read } = index
  return {
    operations,
    server,
    read(summary) {
      const known = own(read, summary.id)
      if (known) return known
      whole ??= readFile(file)
      const operation = whole.read(summary)
      read[summary.id] = operation
      writeWhole(kept, JSON.stringify(index))
      return operation
    },
  }
}

/** A fault is kept too, or a large file that is broken would be read at every check. */
const cached = fileCache<Description | Refusal>()

export function descriptionInFile(file: string): Description {
  const found = cached(file, () => {
    const stats = fs.statSync(file)
    if (!stats.isFile()) return new Refusal('It is a folder. Give the JSON or YAML file.')
    if (stats.size > LIMITS.outputBytes)
      return new Refusal(`It is larger than ${megabytes(LIMITS.outputBytes)}. Give a part of it.`)
    try {
      return stats.size < LARGE_BYTES ? readFile(file) : throughIndex(file)
    } catch (error) {
      if (error instanceof Refusal) return error
      throw error
    }
  })
  if (found instanceof Refusal) throw found
  return found
}
