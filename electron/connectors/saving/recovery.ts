import { hash } from 'node:crypto'
import fs from 'node:fs'
import { NO_FILE, type Rewriting, type SaveLog, type SaveOutcome } from '#shared/run/saves.ts'
import { versionOnDisk } from '../../workspace/versions.ts'
import { ordinaryFile, temporaryBeside } from '../../workspace/writing.ts'
import { withFileLock } from './lock.ts'
import { readPart, type Save } from './save.ts'

/** Names a replacement's temporary file, so that it can be found after a crash. */
export function temporaryId(id: string): string {
  return hash('sha1', id)
}

/** Takes out what there is of an append that was cut off. It is `unknown` only if the file has been edited since. */
function settleAppend(file: string, start: number, bytes: Uint8Array): SaveOutcome {
  const size = ordinaryFile(file)?.size ?? 0
  if (size <= start) return size === start ? 'undone' : 'unknown'
  const found = readPart(file, start, bytes.length)
  if (!found.equals(bytes.subarray(0, found.length))) return 'unknown'
  if (found.length === bytes.length) return 'done'
  fs.truncateSync(file, start)
  return 'undone'
}

async function settleReplacement(file: string, { id, kind, before, after }: Rewriting): Promise<SaveOutcome> {
  fs.rmSync(temporaryBeside(file, temporaryId(id)), { force: true })
  const now = (await versionOnDisk(file))?.digest ?? NO_FILE
  if (now === after) return 'done'
  // To replace a file once more does no harm, but a row would be there twice.
  return kind === 'replace' || now === before ? 'undone' : 'unknown'
}

/** For the holder of the file's lock, before it writes: afterwards, one row could pass for another like it. */
export async function settleCutOff(file: string, log: SaveLog): Promise<void> {
  let outcome: SaveOutcome = 'done'
  for (const intent of log.unsettled(file)) {
    if (intent.kind !== 'append') outcome = await settleReplacement(file, intent)
    // Appends are written in order, so what follows one that is not there shares its fate.
    else if (outcome === 'done') outcome = settleAppend(file, intent.start, intent.bytes)
    log.settle([intent.id], outcome)
  }
}

/** What came of a save that a crash cut off. */
export function outcomeOf({ file, log, signal }: Save, id: string): Promise<SaveOutcome> {
  return withFileLock(
    file,
    () => signal.aborted,
    async () => {
      await settleCutOff(file, log)
      return log.outcomeOf(id)
    },
  )
}
