import { present, Refusal } from '#shared/errors.ts'
import { NO_FILE } from '#shared/run/saves.ts'
import type { Value } from '#shared/value.ts'
import { stampOf } from '../../workspace/files.ts'
import { versionOf, versionOnDisk } from '../../workspace/versions.ts'
import { ordinaryFile, writeWhole } from '../../workspace/writing.ts'
import { capsFor } from '../documents/caps.ts'
import type { WorkbookJob, WorkbookResult } from '../documents/excel/write.ts'
import { inChild } from '../processes/pool.ts'
import { refuseIfOpen } from './open-elsewhere.ts'
import { settleCutOff, temporaryId } from './recovery.ts'
import { type Append, asItIs, type Save, unwritable } from './save.ts'

// A workbook is a zip, so whatever is saved to it, the whole file is written again.

type Options = Pick<WorkbookJob, 'append' | 'isTrial'>

function rewritten({ file, name, sheet, signal }: Save, values: Value[], options: Options): Promise<WorkbookResult> {
  const job = { name, sheet, values, file: ordinaryFile(file)?.size ? file : undefined, ...options }
  return inChild('workbook', job, signal, capsFor(name, 'written'))
}

/** What the workbook would be after one save. */
export async function workbookAfter(save: Save, options: Options): Promise<WorkbookResult> {
  const result = await rewritten(save, [save.value], options)
  if (result.faults[0]) throw new Refusal(result.faults[0])
  return result
}

/** Adds the rows of all that go to the first one's sheet in one rewrite. Gives those that are still to be added. */
export async function tryRewriting(file: string, appends: Append[]): Promise<Append[]> {
  const first = present(appends[0])
  const { log } = first
  const group = appends.filter(({ sheet }) => sheet === first.sheet)
  const rest = appends.filter(({ sheet }) => sheet !== first.sheet)
  await settleCutOff(file, log)
  const stamp = stampOf(file)
  const before = await versionOnDisk(file)
  const signal = AbortSignal.any(group.map((append) => append.signal))
  const values = group.map(({ value }) => value)
  const [result] = await Promise.allSettled([rewritten({ ...first, signal }, values, { append: true })])
  // Other programs do not heed the lock.
  if (signal.aborted || stampOf(file) !== stamp) return appends
  if (result.status === 'rejected') {
    for (const { name, reject } of group) reject(unwritable(name, result.reason))
    return rest
  }
  const { bytes, faults, notice, added = [] } = result.value
  for (const [index, fault] of faults.entries())
    if (fault) group[index]?.reject(unwritable(first.name, new Refusal(fault)))
  const taken = group.filter((_, index) => !faults[index])
  if (!bytes) {
    for (const { resolve } of taken) resolve({ bytes: 0 })
    return rest
  }

  // From here on nothing waits, so neither Stop nor a quit can come between the write and its record.
  refuseIfOpen(file)
  const after = versionOf(bytes)
  const ids = taken.map(({ id }) => id)
  log.begin(
    file,
    ids.map((id, index) => ({
      kind: 'rows',
      id,
      before: before?.digest ?? NO_FILE,
      after: after.digest,
      bytes: Buffer.from(JSON.stringify(added[index])),
    })),
    { before: asItIs(first).bytes },
  )
  try {
    writeWhole(file, bytes, { id: temporaryId(present(ids[0])) })
  } catch (error) {
    log.settle(ids, 'undone')
    throw error
  }
  const rewrite = before ? { from: before.digest, to: after, shares: taken.length } : undefined
  for (const { resolve } of taken) resolve({ bytes: 1, ...(rewrite && { rewrite }) })
  log.settle(ids, 'done')
  if (notice) taken[0]?.tell?.(notice)
  return rest
}
