import { withAncestors } from './queries.ts'
import type { Run, RunNode, StepRun } from './state.ts'

// What a run knows of the files that it has read and saved, so that a save never wipes out what it has not seen.

/** A hash of a file's first `size` bytes, after which the run itself has `added` more. Null if there was no file. */
export type FileVersion = { digest: string; size: number; added?: number } | null

/** A `shown` file's change was put to a person or the reviewer, which binds only the step that asked. */
export type FileNote =
  | { did: 'read' | 'shown' | 'replaced'; target: string; version: FileVersion }
  | ({ did: 'appended'; target: string } & Added)

/**
 * A workbook is written anew, `from` one hash `to` another version, and several appends may have `shares` in that. Each
 * counts as one byte, so a run knows the new version only if they were all its own.
 */
export type Added = { bytes: number; rewrite?: { from: string; to: NonNullable<FileVersion>; shares: number } }

/** Each part keeps its own view, so that one item's save does not pass for something that another has seen. */
export function applyFileNote(run: Run, stepRun: StepRun, note: FileNote): void {
  if (note.did === 'replaced') run.replacedBy.set(note.target, stepRun)
  for (const runNode of note.did === 'shown' ? [stepRun] : withAncestors(stepRun)) {
    const known = runNode.files?.get(note.target)
    if (note.did === 'appended') {
      const { rewrite } = note
      const base =
        rewrite && known?.digest === rewrite.from && !known.added ? { ...rewrite.to, added: -rewrite.shares } : known
      if (base) runNode.files?.set(note.target, { ...base, added: (base.added ?? 0) + note.bytes })
      else runNode.files?.delete(note.target)
    } else if (note.did !== 'replaced' || known !== undefined) {
      runNode.files ??= new Map()
      runNode.files.set(note.target, note.version)
    }
  }
}

/** What stands between a step and its replacing a file. */
export interface FileView {
  /** As the step last knew it. Undefined if it has not been read. */
  seen: FileVersion | undefined
  /** Another item of the same list, from 0, which has saved to it without this one reading that. */
  savedByItem: number | undefined
}

export function fileView(run: Run, stepRun: StepRun, target: string): FileView {
  const line = [...withAncestors(stepRun)]
  const knower = line.findIndex(({ files }) => files?.has(target))
  const seen = line[knower]?.files?.get(target)
  const writer = run.replacedBy.get(target)
  const isItem = (runNode: RunNode): runNode is StepRun => runNode.kind === 'step' && runNode.index !== undefined
  const unread = line.slice(0, knower < 0 ? undefined : knower).filter(isItem)
  const theirs = writer ? [...withAncestors(writer)].filter(isItem) : []
  const other = theirs.find((item) => unread.some((mine) => mine !== item && mine.parent === item.parent))
  return { seen, savedByItem: other?.index }
}
