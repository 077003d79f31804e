import fs from 'node:fs/promises'
import { messageOf, Refusal } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { type Json, parseJson } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { decode, fileFault } from '../workspace/files.ts'
import { fileInWorkspace } from '../workspace/paths.ts'
import type { Executor } from './executor.ts'

export const readFile: Executor<'read_file'> = async (context, { path, encoding = 'utf-8' }) => {
  const { file, ...place } = fileInWorkspace(context.workspace, path)
  await context.permit({ kind: 'read', ...place })
  const text = await context.record('read', async () => {
    const decoded = decode(await readBytes(file, path, context.signal), encoding)
    if (decoded !== undefined) return decoded
    throw new Refusal(
      `${path} is not ${encoding} text. Set the step’s "encoding" to the one it was saved in, such as windows-1252 or utf-16le.`,
    )
  })
  return { text, data: /\.json$/i.test(file) ? dataOf(text, path) : null }
}

async function readBytes(file: string, path: string, signal: AbortSignal): Promise<Buffer> {
  const explain = (error: unknown): never => {
    throw new Error(`${path} cannot be read: ${fileFault(error)}.`)
  }
  const stats = await fs.stat(file).catch(explain)
  // A pipe or a device might never end.
  if (!stats.isFile())
    throw new Error(`${path} cannot be read: it is ${stats.isDirectory() ? 'a folder' : 'no ordinary file'}.`)
  if (stats.size > LIMITS.outputBytes)
    throw new Refusal(`${path} is larger than the ${megabytes(LIMITS.outputBytes)} that one step can give.`)
  return fs.readFile(file, { signal }).catch(explain)
}

function dataOf(text: string, path: string): Json {
  try {
    return parseJson(text)
  } catch (error) {
    throw new Error(
      `${path} cannot be read as JSON: ${text.trim() === '' ? 'it is empty' : excerpt(messageOf(error), 200)}.`,
    )
  }
}
