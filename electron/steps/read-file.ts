import { existsSync } from 'node:fs'
import fs from 'node:fs/promises'
import { Refusal, StepwellError } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { fileCause, fileFault } from '../workspace/files.ts'
import { fileInWorkspace } from '../workspace/paths.ts'
import { versionOf } from '../workspace/versions.ts'
import type { Executor } from './executor.ts'

export const readFile: Executor<'read_file'> = async (context, { path, encoding, fields }) => {
  const { file, ...place } = fileInWorkspace(context.workspace, path)
  const { target } = place
  await context.permit({ kind: 'read', ...place })
  const { readDocument } = await import('../connectors/documents/read-document.ts')
  return context.record('read', async () => {
    const bytes = await readBytes(file, path, context.signal).catch((error) => {
      // An error link may go on to make the file, and so may another run.
      if (!existsSync(file)) context.noteFile({ did: 'read', target, version: null })
      throw error
    })
    context.checkRead(place, bytes)
    const {
      text,
      data,
      notes = [],
    } = await readDocument({ bytes, name: path.trim(), encoding, fields }, context.signal)
    for (const [index, { kind, message }] of notes.entries()) context.note(`warning:${index}`, kind, message)
    context.noteFile({ did: 'read', target, version: versionOf(bytes) })
    return { text, data }
  })
}

export async function readBytes(file: string, path: string, signal: AbortSignal): Promise<Buffer> {
  const explain = (error: unknown): never => {
    throw new StepwellError(`${path} cannot be read: ${fileFault(error)}.`, fileCause(error))
  }
  const stats = await fs.stat(file).catch(explain)
  // A pipe or a device might never end.
  if (!stats.isFile()) explain(`it is ${stats.isDirectory() ? 'a folder' : 'no ordinary file'}`)
  if (stats.size > LIMITS.outputBytes)
    throw new Refusal(`${path} is larger than the ${megabytes(LIMITS.outputBytes)} that one step can give.`)
  return fs.readFile(file, { signal }).catch(explain)
}
