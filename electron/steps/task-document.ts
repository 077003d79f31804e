import { createReadStream } from 'node:fs'
import { knownFormat } from '#shared/file-formats.ts'
import { type FileRecord, filesOfValue } from '#shared/files/record.ts'
import type { StepContext } from '#shared/run/context.ts'
import { inputOf } from '#shared/run/queries.ts'
import type { Source, StepRun } from '#shared/run/state.ts'
import { fileInWorkspace } from '../workspace/paths.ts'
import { versionOnDisk } from '../workspace/versions.ts'

// A person who checks what was taken out of a document needs the document too, which the step's input no longer has.

/** Those whose text is not all that there is to see. */
function isDocument(name: string, type?: string): boolean {
  return ['pdf', 'picture', 'word'].includes(knownFormat(name, type) ?? '')
}

/** The steps that a value came through, the nearest first, for as long as there was only one way. */
function* stepsBehind(sources: readonly Source[]): Generator<StepRun> {
  for (let [only, another] = sources; only?.from && !another; ) {
    const step = only.from
    yield step
    // What is in one item of a list came from its own item, and not from the whole.
    if (step.list) return
    ;[only, another] = step.sources ?? []
  }
}

/** The file that a step read as text, if it still has the very bytes that were read. */
async function fileReadBy(context: StepContext, { node, settings }: StepRun): Promise<FileRecord[]> {
  const name = node.step.type === 'read_file' && `${settings?.path}`.trim()
  if (!name || !isDocument(name)) return []
  const { file, target } = fileInWorkspace(context.workspace, name)
  const { seen } = context.fileView(target)
  if (!seen || (await versionOnDisk(file))?.digest !== seen.digest) return []
  const record = await context.files.write({ name, bytes: createReadStream(file, { signal: context.signal }) })
  return record.$file === seen.digest ? [record] : []
}

/** None if the input has files of its own. */
export async function documentsBehind(context: StepContext): Promise<FileRecord[]> {
  if (filesOfValue(context.input).length > 0) return []
  for (const step of stepsBehind(context.sources)) {
    const given = step.list ? [] : filesOfValue(inputOf(step))
    const held = given.filter((file) => isDocument(file.name, file.type) && context.files.has(file))
    // The task is asked all the same if the file has gone since.
    const found = held.length > 0 ? held : await fileReadBy(context, step).catch(() => [])
    if (found.length > 0) return found
  }
  return []
}
