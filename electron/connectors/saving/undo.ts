import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { present, Refusal } from '#shared/errors.ts'
import { formatOf } from '#shared/file-formats.ts'
import { megabytes } from '#shared/limits.ts'
import { KEPT, type LoggedSave, NO_FILE, type Rewriting, type SaveHistory } from '#shared/run/saves.ts'
import { isSame, toValue } from '#shared/value.ts'
import { stampOf } from '../../workspace/files.ts'
import { versionOf, versionOnDisk } from '../../workspace/versions.ts'
import { ordinaryFile, writeWhole } from '../../workspace/writing.ts'
import { capsFor } from '../documents/caps.ts'
import type { AddedRows } from '../documents/excel/write.ts'
import { inChild } from '../processes/pool.ts'
import { withFileLock } from './lock.ts'
import { refuseIfOpen } from './open-elsewhere.ts'
import { settleCutOff, temporaryId } from './recovery.ts'
import { unwritable } from './save.ts'
import { type Appended, type Cut, notedIn, takeOut } from './taking-out.ts'

// An undo is one more save in the log, so a kill leaves the file as it was or as it is to be, and the log says which.

/** To take rows out, the file is held in memory. */
const LARGEST_CUT = 256 * 1024 * 1024

/** `file` is the real path, and `name` what messages call it. */
export interface Undoing {
  file: string
  name: string
  run: string
  log: SaveHistory
}

type Rewritten = LoggedSave & Rewriting

/** Undefined where there is to be no file. */
type Content = Uint8Array | undefined

/** How a file is put back. With no `make` it is as it was already. */
export interface Reversal {
  does: 'restores' | 'deletes' | 'takes out' | 'keeps header' | 'nothing'
  cuts: Cut[]
  make?(): Content | Promise<Content>
}

const hashOf = (content: Content): string => (content ? versionOf(content).digest : NO_FILE)
const isWhole = (save: LoggedSave): save is Rewritten => save.kind !== 'append'

/** Several appends to a workbook may share one write. */
function isUnbroken(saves: Rewritten[]): boolean {
  return saves.every((save, index) => index === 0 || follows(present(saves[index - 1]), save))
}

function follows(earlier: Rewritten, { before, after }: Rewritten): boolean {
  return earlier.after === before || (earlier.before === before && earlier.after === after)
}

/** Those of other runs that have not been undone. */
function standing(saves: LoggedSave[], run: string): LoggedSave[] {
  const undone = new Set(saves.flatMap((save) => (save.kind === 'undo' && save.outcome === 'done' ? save.run : [])))
  return saves.filter((save) => save.run !== run && !undone.has(save.run))
}

function changedSince(name: string, later: LoggedSave | undefined): Refusal {
  return new Refusal(
    later
      ? `${name} has been saved since by run ${later.run}, whose work would be lost. Undo that run first.`
      : `${name} has been changed since, and that change would be lost.`,
  )
}

function keptBefore({ name, log }: Undoing, { run, before }: Rewritten): Content {
  const bytes = log.kept(run, before)
  if (bytes || before === NO_FILE) return bytes
  throw new Refusal(
    `What ${name} held before is not kept. Stepwell keeps files of up to ${megabytes(KEPT.fileBytes)}, and the latest ${megabytes(KEPT.allBytes)} of them.`,
  )
}

/** Goes back through the run's saves, the last first. */
function reverseSaves(undoing: Undoing, own: LoggedSave[], history: LoggedSave[], now: string): Reversal {
  const { file, name, run } = undoing
  const rest = [...own]
  const { earlier = [], later = [] } = Object.groupBy(standing(history, run), ({ key }) =>
    key < present(own[0]).key ? 'earlier' : 'later',
  )
  const cuts: Cut[] = []
  let does: Reversal['does'] = 'takes out'
  let state: { hash: string; content(): Content } = { hash: now, content: () => readToCut(file, name) }
  for (let last = rest.at(-1); last; last = rest.at(-1)) {
    let content: Content
    if (isWhole(last)) {
      if (later.length > 0 || state.hash !== last.after) throw changedSince(name, later.at(-1))
      let first = rest.pop() as Rewritten
      for (let one = rest.at(-1); one && isWhole(one) && follows(one, first); one = rest.at(-1))
        first = rest.pop() as Rewritten
      content = keptBefore(undoing, first)
      does = 'restores'
    } else {
      const appends = rest.splice(rest.findLastIndex(isWhole) + 1) as Appended[]
      const bytes = state.content()
      if (!bytes) throw new Refusal(`${name} has been moved or deleted since.`)
      const left = takeOut(name, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), appends, {
        history,
        earlier,
        later,
      })
      for (const cut of left.cuts) cuts.push(cut)
      content = left.content.length === 0 && appends[0]?.before === NO_FILE ? undefined : left.content
      if (left.keepsHeader) does = 'keeps header'
    }
    state = { hash: hashOf(content), content: () => content }
  }
  return { does: state.hash === NO_FILE ? 'deletes' : does, cuts, make: state.content }
}

function readToCut(file: string, name: string): Content {
  const size = ordinaryFile(file)?.size
  if (size === undefined) return undefined
  if (size > LARGEST_CUT) throw new Refusal(`${name} is over ${megabytes(LARGEST_CUT)}, too large to take rows out of.`)
  return fs.readFileSync(file)
}

async function withRowsAdded(name: string, base: Content, saves: LoggedSave[]): Promise<Content> {
  const groups: AddedRows[] = []
  for (const added of saves.map(notedIn<AddedRows>)) {
    const last = groups.at(-1)
    if (last?.sheet !== added.sheet || !isSame(last.header, added.header)) groups.push(added)
    else for (const row of added.rows) last.rows.push(row)
  }
  let file = base?.length ? base : undefined
  for (const { sheet, header, rows } of groups) {
    const job = { name, file, sheet, header, append: true, values: [toValue(rows)] }
    const { bytes = file, faults } = await inChild(
      'workbook',
      job,
      new AbortController().signal,
      capsFor(name, 'written'),
    )
    if (faults[0]) throw new Refusal(faults[0])
    file = bytes
  }
  return file
}

/**
 * Rows cannot be cut out from among a workbook's formulas and tables. But if only appends have touched it since, it can
 * be made again: from what it was before, with the rows of the other runs.
 */
function reverseRows(undoing: Undoing, own: LoggedSave[], now: string): Reversal {
  const { file, name, run, log } = undoing
  const all = log.ofFile(file, 0).filter(isWhole)
  const startOf = (id: string): number => {
    const first = present(all.find((save) => save.run === id))
    let index = all.indexOf(first)
    while (all[index - 1]?.before === first.before && all[index - 1]?.after === first.after) index -= 1
    return index
  }
  let from = startOf(run)
  const isLast = standing(all.slice(from), run).length === 0 && own.findLast(isWhole)?.after === now
  if (isLast && isUnbroken(own.filter(isWhole))) return reverseSaves(undoing, own, [], now)
  // The rows of a run that was undone meanwhile were still in it then.
  for (let index = all.length - 1; index >= from; index -= 1)
    if (all[index]?.kind === 'undo') from = Math.min(from, startOf(present(all[index]).run))
  const since = all.slice(from)
  const others = standing(since, run)
  const replaced = others.findLast(({ kind }) => kind !== 'rows')
  if (replaced || !isUnbroken(since) || since.at(-1)?.after !== now) throw changedSince(name, replaced)
  const first = present(since[0])
  const keeper = since.find((save) => save.before === first.before && log.kept(save.run, save.before))
  const base = keptBefore(undoing, keeper ?? first)
  const does = base || others.length > 0 ? 'takes out' : 'deletes'
  return { does, cuts: [], make: () => withRowsAdded(name, base, others) }
}

function reversalOf(undoing: Undoing, own: LoggedSave[], now: string): Reversal {
  const { file, name, log } = undoing
  const first = present(own[0])
  if (first.before === now) return { does: 'nothing', cuts: [] }
  if (own.some(({ outcome }) => outcome !== 'done'))
    throw new Refusal(
      `A save to ${name} was cut off, and the file has been edited since, so it is not known what came of it.`,
    )
  if (formatOf(name) === 'workbook') refuseIfOpen(file)
  if (own.every(({ kind }) => kind === 'rows')) return reverseRows(undoing, own, now)
  return reverseSaves(undoing, own, log.ofFile(file, own.every(isWhole) ? first.key : 0), now)
}

/** Gives undefined if the file has been put back already. It throws a Refusal where something would be lost. */
async function underLock<T>(
  undoing: Undoing,
  work: (reversal: Reversal, now: { hash: string; stamp: string | undefined }) => T | Promise<T>,
): Promise<T | undefined> {
  const { file, name, run, log } = undoing
  const locked = async (): Promise<T | undefined> => {
    await settleCutOff(file, log)
    const own = log.ofRun(run, file)
    if (own.length === 0 || own.some(({ kind, outcome }) => kind === 'undo' && outcome === 'done')) return undefined
    const stamp = stampOf(file)
    const hash = (await versionOnDisk(file))?.digest ?? NO_FILE
    return work(reversalOf(undoing, own, hash), { hash, stamp })
  }
  try {
    return await withFileLock(file, () => false, locked)
  } catch (error) {
    throw unwritable(name, error)
  }
}

/** What `undoFile` would do now. */
export function foreseeUndo(undoing: Undoing): Promise<Reversal['does'] | undefined> {
  return underLock(undoing, ({ does }) => does)
}

/** `writing` hears the hash that the file is about to have. */
export function undoFile(undoing: Undoing, writing: (hash: string) => void): Promise<Reversal['does'] | undefined> {
  const { file, name, run, log } = undoing
  return underLock(undoing, async ({ does, cuts, make }, now) => {
    const content = await make?.()
    const after = make ? hashOf(content) : now.hash
    // From here on nothing waits. Other programs do not heed the lock.
    if (stampOf(file) !== now.stamp) throw changedSince(name, undefined)
    const id = `${run} undo ${randomUUID()}`
    writing(after)
    log.begin(file, [{ kind: 'undo', id, before: now.hash, after, bytes: Buffer.from(JSON.stringify(cuts)) }])
    try {
      if (content) writeWhole(file, content, { id: temporaryId(id) })
      else if (make) fs.rmSync(file)
    } catch (error) {
      log.settle([id], 'undone')
      throw error
    }
    log.settle([id], 'done')
    return does
  })
}
