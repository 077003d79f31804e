import { setImmediate as nextTurn } from 'node:timers/promises'
import { present } from '#shared/errors.ts'
import type { SaveIntent } from '#shared/run/files.ts'
import { appendWhole, ordinaryFile } from '../../workspace/writing.ts'
import { FileEnd } from './file-end.ts'
import { withFileLock } from './lock.ts'
import { settleCutOff } from './recovery.ts'
import { type Save, unwritable } from './save.ts'

interface Append extends Save, PromiseWithResolvers<number> {
  id: string
}

/** Those that wait for a file's next turn. They share its lock, its commit and its flush. */
const waiting = new Map<string, Append[]>()

/** Gives the number of bytes added. `id` names it in the log. */
export function appendToFile(save: Save, id: string): Promise<number> {
  const append = { ...save, id, ...Promise.withResolvers<number>() }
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
    await withFileLock(file, isCalledOff, async () => {
      close()
      for (let rest = batch; rest.length > 0; ) rest = await tryWriting(file, rest)
    })
  } catch (error) {
    close()
    for (const { name, reject } of batch) reject(unwritable(name, error))
  }
}

/** Gives those that have to be laid out again, since one was called off or the file changed meanwhile. */
async function tryWriting(file: string, appends: Append[]): Promise<Append[]> {
  for (const { signal, reject } of appends) if (signal.aborted) reject(signal.reason)
  const wanted = appends.filter(({ signal }) => !signal.aborted)
  if (wanted.length === 0) return []
  const first = present(wanted[0])
  const { log } = first
  await settleCutOff(file, log)
  const end = FileEnd.of(first)
  const { size } = end
  const intents = new Map<Append, SaveIntent>()
  for (const append of wanted) {
    try {
      const text = await end.textOf(append)
      intents.set(append, { id: append.id, start: end.size, bytes: end.add(text) })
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
  for (const [{ resolve }, { bytes }] of intents) resolve(bytes.length)
  end.remember()
  log.settle(ids, 'done')
  return []
}
