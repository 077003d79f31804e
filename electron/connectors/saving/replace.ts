import { present, Refusal } from '#shared/errors.ts'
import { formatOf } from '#shared/file-formats.ts'
import type { FileVersion, FileView } from '#shared/run/files.ts'
import { LARGEST_COMPARED } from '#shared/run/saves.ts'
import { stampOf } from '../../workspace/files.ts'
import { isAtVersion, versionOf } from '../../workspace/versions.ts'
import { copyWhole, ordinaryFile, writeWhole } from '../../workspace/writing.ts'
import { encode, HEAD_BYTES, isAscii, isUtf8File, markOf } from './encodings.ts'
import { withFileLock } from './lock.ts'
import { refuseIfOpen, waitUntilClosed } from './open-elsewhere.ts'
import { settleCutOff, temporaryId } from './recovery.ts'
import { asItIs, formatted, readPart, type Save, unwritable } from './save.ts'
import { workbookAfter } from './workbooks.ts'

/** The run's side of a replacement. */
interface Witness {
  /** Asked under the lock, since other steps of the run may have had their turns meanwhile. */
  view(): FileView
  /** Told under the lock too. */
  saved(version: FileVersion): void
}

function conflict(name: string): Refusal {
  return new Refusal(
    `${name} is left as it is: it has changed since this run read it or showed it for approval, and saving would undo that change. Run the workflow again, or go on from the step that read it.`,
  )
}

/** A file keeps its byte-order mark. One in an older encoding gains UTF-8's, so that whatever read it still can. */
async function bytesFor({ file, name }: Save, text: string | Uint8Array): Promise<Uint8Array> {
  if (typeof text !== 'string') return text
  if (!ordinaryFile(file)) return encode(text)
  const mark = markOf(readPart(file, 0, HEAD_BYTES), name)
  const needsMark = mark !== undefined || (!isAscii(text) && !(await isUtf8File(file)))
  return encode(needsMark && !text.startsWith('\uFEFF') ? `\uFEFF${text}` : text, mark)
}

/** Throws if saving these bytes would lose something. */
async function refuseConflict({ file, name }: Save, { seen, savedByItem }: FileView, next: FileVersion): Promise<void> {
  if (savedByItem !== undefined && !(await isAtVersion(file, next)))
    throw new Refusal(
      `Item ${savedByItem + 1} has saved to ${name} too, and only one could stay. Give each item a path of its own, or add to the end of the file.`,
    )
  if (seen !== undefined && !(await isAtVersion(file, seen))) throw conflict(name)
}

export async function replaceFile(save: Save, id: string, witness: Witness): Promise<void> {
  const { file, name, value, source, signal, log } = save
  try {
    const isWorkbook = formatOf(name) === 'workbook'
    if (isWorkbook) await waitUntilClosed(file, () => signal.aborted)
    const text = source || isWorkbook ? '' : await formatted({ name, value }, signal)
    await withFileLock(
      file,
      () => signal.aborted,
      async () => {
        await settleCutOff(file, log)
        const stamp = stampOf(file)
        // A workbook keeps its other sheets, so it is made from the file as it is under the lock.
        const kept = isWorkbook && !source ? await workbookAfter(save, { append: false }) : undefined
        const bytes = kept ? present(kept.bytes) : source ? new Uint8Array() : await bytesFor(save, text)
        const version = source ? { digest: source.$file, size: source.size } : versionOf(bytes)
        const view = witness.view()
        await refuseConflict(save, view, version)
        // After this nothing waits, so neither Stop nor a quit can come between the write and its record.
        function lastLook(): void {
          signal.throwIfAborted()
          // Other programs do not heed the lock.
          if ((view.seen !== undefined || kept) && stampOf(file) !== stamp) throw conflict(name)
          if (isWorkbook) refuseIfOpen(file)
        }
        signal.throwIfAborted()
        const old = asItIs(save)
        const shown =
          version.size > LARGEST_COMPARED ? undefined : source ? readPart(source.path, 0, source.size) : bytes
        log.begin(file, [{ kind: 'replace', id, before: old.hash, after: version.digest }], {
          before: old.bytes,
          after: shown && save.mayKeep(shown) ? shown : undefined,
        })
        try {
          lastLook()
          if (source) await copyWhole(file, source.path, temporaryId(id), lastLook)
          else writeWhole(file, bytes, { id: temporaryId(id) })
        } catch (error) {
          log.settle([id], 'undone')
          throw error
        }
        log.settle([id], 'done')
        witness.saved(version)
        if (kept?.notice) save.tell?.(kept.notice)
      },
    )
  } catch (error) {
    throw unwritable(name, error)
  }
}
