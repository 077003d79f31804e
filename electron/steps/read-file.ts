import { createReadStream, existsSync } from 'node:fs'
import fs from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { Refusal, StepwellError } from '#shared/errors.ts'
import { fileFormats, formatOf } from '#shared/file-formats.ts'
import { fileTooLarge, LARGEST_FILE } from '#shared/files/record.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { toValue } from '#shared/value.ts'
import { fileCause, fileFault, stampOf } from '../workspace/files.ts'
import { fileInWorkspace } from '../workspace/paths.ts'
import { versionOf, versionOnDisk } from '../workspace/versions.ts'
import type { Executor } from './executor.ts'
import { readNoting } from './parse.ts'

/** Enough to tell text from anything else. */
const HEAD_BYTES = 8192

export const readFile: Executor<'read_file'> = async (context, { path, as: asked, ...options }) => {
  const { file, ...place } = fileInWorkspace(context.workspace, path)
  const [{ target }, { signal }, name] = [place, context, path.trim()]
  await context.permit({ kind: 'read', ...place })
  const { contentFor, usualReading } = await import('../connectors/documents/read-document.ts')
  return context.record('read', async () => {
    const size = await sizeOfFile(file, path).catch((error) => {
      // An error link may go on to make the file, and so may another run.
      if (!existsSync(file)) context.noteFile({ did: 'read', target, version: null })
      throw error
    })
    if (size > LARGEST_FILE) throw new Refusal(fileTooLarge(path))
    const head = await buffer(createReadStream(file, { end: HEAD_BYTES - 1 })).catch(unreadable(path))
    const as = asked ?? (options.each || options.select?.length ? 'html' : usualReading(name, head, options.encoding))
    const stamp = stampOf(file)
    function refuseIfChanged(): void {
      if (stampOf(file) !== stamp) throw new StepwellError(`${name} changed while it was being read. Try again.`)
    }
    if (as === 'file') {
      const record = await context.files.write({ name, bytes: createReadStream(file, { signal }) })
      await context.checkFile(place)
      refuseIfChanged()
      context.noteFile({ did: 'read', target, version: { digest: record.$file, size: record.size } })
      return toValue(record)
    }
    const document = { ...options, name, as }
    if (fileFormats[formatOf(name)].isText) {
      const { version, content } = await readBytes(file, path, signal).then((bytes) => {
        context.checkRead(place, bytes)
        return { version: versionOf(bytes), content: contentFor(bytes, as, options.encoding) }
      })
      const value = await readNoting(context, { ...document, ...content })
      context.noteFile({ did: 'read', target, version })
      return value
    }
    // Its bytes never pass through this process.
    await context.checkFile(place)
    const version = await versionOnDisk(file)
    const value = await readNoting(context, { ...document, file })
    refuseIfChanged()
    context.noteFile({ did: 'read', target, version })
    return value
  })
}

function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    throw new StepwellError(`${path} cannot be read: ${fileFault(error)}.`, fileCause(error))
  }
}

async function sizeOfFile(file: string, path: string): Promise<number> {
  const stats = await fs.stat(file).catch(unreadable(path))
  // A pipe or a device might never end.
  if (!stats.isFile()) unreadable(path)(`it is ${stats.isDirectory() ? 'a folder' : 'no ordinary file'}`)
  return stats.size
}

export async function readBytes(file: string, path: string, signal: AbortSignal): Promise<Buffer> {
  if ((await sizeOfFile(file, path)) > LIMITS.outputBytes)
    throw new Refusal(`${path} is larger than the ${megabytes(LIMITS.outputBytes)} that one step can give.`)
  return fs.readFile(file, { signal }).catch(unreadable(path))
}
