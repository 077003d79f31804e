import { setImmediate as nextTurn } from 'node:timers/promises'
import { present } from '#shared/errors.ts'
import { formatOf } from '#shared/file-formats.ts'
import type { Added } from '#shared/run/files.ts'
import { type Appending, NO_FILE } from '#shared/run/saves.ts'
import { appendWhole, ordinaryFile } from '../../workspace/writing.ts'
import { FileEnd } from './file-end.ts'
import { withFileLock } from './lock.ts'
import { waitUntilClosed } from './open-elsewhere.ts'
import { settleCutOff } from './recovery.ts'
import { type Append, type Save, unwritable } from './save.ts'
import { tryRewriting } from './workbooks.ts'

/** Those that wait for a file's next turn. They share its lock, its commit and its flush. */
const waiting = new Map<string, Append[]>()

/** `id` names it in the log. */
export function appendToFile(save: Save, id: string): Promise<Added> {
  const append = { ...save, id, ...Promise.withResolvers<Added>() }
  const batch = waiting.get(save.file)
  if (batch) batch.push(append)
  else void takeTurn(save.file, [append])
  return append.promise
}

async function takeTurn(file: string, batch: Append[]): Promise<void> {
  waiting.set(file, batch)
  const close = (): unknown => waiting.get(file) === batch && waiting.delete(file)
  try {
    await nextTurn()
    const isCalledOff = (): boolean => batch.every(({ signal }) => signal.aborted) && close() !== undefined
    const isWorkbook = formatOf(present(batch[0]).name) === 'workbook'
    if (isWorkbook) await waitUntilClosed(file, isCalledOff)
    await withFileLock(file, isCalledOff, async () => {
      close()
      const attempt = isWorkbook ? tryRewriting : tryWriting
      for (let rest = stillWanted(batch); rest.length > 0; ) rest = stillWanted(await attempt(file, rest))
    })
  } catch (error) {
    close()
    for (const { name, reject } of batch) reject(unwritable(name, error))
  }
}

function stillWanted(appends: Append[]): Append[] {
  for (const { signal, reject } of appends) if (signal.aborted) reject(signal.reason)
  return appends.filter(({ signal }) => !signal.aborted)
}

/** Gives those that have to be laid out again, since one was called off or the file changed meanwhile. */
async function tryWriting(file: string, wanted: Append[]): Promise<Append[]> {
  const first = present(wanted[0])
  const { log } = first
  await settleCutOff(file, log)
  const end = FileEnd.of(first)
  const { size } = end
  const intents = new Map<Append, Appending>()
  const isNew = size === 0 && !ordinaryFile(file)
  for (const append of wanted) {
    try {
      const text = await end.textOf(append)
      const before = isNew && end.size === 0 ? NO_FILE : null
      intents.set(append, { kind: 'append', id: append.id, before, start: end.size, bytes: end.add(text) })
    } catch (error) {
      append.reject(unwritable(append.name, error))
    }
  }
  const laidOut = [...intents.keys()]
  if (laidOut.length === 0 || laidOut.some(({ signal }) => signal.aborted) || (ordinaryFile(file)?.size ?? 0) !== size)
    return laidOut

  // From here on nothing waits, so neither Stop nor a quit can come between the write and its record.
  const ids = laidOut.map(({ id }) => id)
  log.begin(file, [...intents.values()])
  try {
    appendWhole(file, Buffer.concat(Array.from(intents.values(), ({ bytes }) => bytes)), { flush: true })
  } catch (error) {
    log.settle(ids, 'undone')
    throw error
  }
  for (const [{ resolve }, { bytes }] of intents) resolve({ bytes: bytes.length })
  end.remember()
  log.settle(ids, 'done')
  return []
}
