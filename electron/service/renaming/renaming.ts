import fs from 'node:fs'
import path from 'node:path'
import type { Use } from '#shared/api/versions.ts'
import { Refusal } from '#shared/errors.ts'
import { type NamedKind, type Rename, renamedRule } from '#shared/references.ts'
import type { FileChanges } from '../../store/app-state.ts'
import type { Store } from '../../store/store.ts'
import { fileFault } from '../../workspace/files.ts'
import { moveSync } from '../../workspace/moving.ts'
import { writeWhole } from '../../workspace/writing.ts'
import { logError } from '../app/log.ts'
import { approveWrite, followRewrite } from '../triggers/approval.ts'
import { guardCoverage } from './coverage.ts'
import { type Document, documentsOf, inWorkflow, type Rewrite, textOf } from './documents.ts'
import { settingsDocument } from './settings.ts'

/** What is particular to the thing that is renamed. */
export interface Renaming extends Rename {
  /** Its own file, and how to change a name that is written in that. */
  own: { file: string; rewrite?: Rewrite }
  /** Its files and folders, each with where it goes. Those that are not there are passed over. */
  moves: FileChanges['moves']
  /** Set where another thing has the old name too, and so is what the others go on naming. */
  hasTwin?: boolean
  moveRows?(): void
}

function allDocuments(store: Store, workspace: string): Document[] {
  const others = store.workspaces.all().flatMap(({ folder }) => (folder === workspace ? [] : folder))
  return [...documentsOf(workspace), settingsDocument(workspace, others)]
}

function hasWord(text: string, word: string): boolean {
  const around = text.split(word)
  return around.slice(1).some((after, at) => !/^[\w-]/.test(after) && !/[\w-]$/.test(around[at] ?? ''))
}

/** What names a thing, in its file or its unsaved edits. A file that does not parse counts if it has the word. */
export function usesOf(store: Store, workspace: string, kind: NamedKind, from: string): Use[] {
  const names = ({ file, rewrite }: Document): boolean =>
    [textOf({ file }), store.drafts.get(file)?.text].some((text) => {
      const changed = text && rewrite(text, { kind, from, to: `${from}-x` })
      return text && (changed === undefined ? hasWord(text, from) : changed !== text)
    })
  return allDocuments(store, workspace)
    .filter((document) => (`${document.by}s` !== kind || document.name !== from) && names(document))
    .map(({ by, name }) => ({ by, name }))
}

function change(file: string, make: () => void): void {
  try {
    make()
  } catch (error) {
    throw new Refusal(`Nothing is renamed, since ${file} cannot be changed: ${fileFault(error)}.`)
  }
}

/** Takes back what a rename that failed or was killed has done to files. A file that was edited since is left alone. */
export function undoUnfinishedRename({ appState, database }: Store): void {
  try {
    if (!appState.get('unfinishedRename')) return
    // The lock waits for a rename that another process is still making.
    database.write(() => {
      const { moves = [], rewrites = [] } = appState.get('unfinishedRename') ?? {}
      for (const [from, to] of moves.toReversed()) if (!fs.existsSync(from) && fs.existsSync(to)) moveSync(to, from)
      for (const { file, before, after } of rewrites) if (textOf({ file }) === after) writeWhole(file, before)
      appState.set('unfinishedRename', null)
    })
  } catch (error) {
    logError('Taking back a rename', error)
  }
}

function rewritesOf(documents: Document[], renaming: Renaming): FileChanges['rewrites'] {
  return documents.flatMap(({ file, rewrite }) => {
    const before = textOf({ file })
    if (before === null) return []
    const after = rewrite(before, renaming)
    if (after === undefined && file !== renaming.own.file && hasWord(before, renaming.from))
      throw new Refusal(`Nothing is renamed, since ${file} may name it, and is not valid YAML. Mend that file first.`)
    return after === undefined || after === before ? [] : { file, before, after }
  })
}

function rewriteDrafts({ drafts }: Store, documents: Document[], renaming: Renaming): void {
  for (const { file, rewrite } of documents) {
    const draft = drafts.get(file)
    const renamed = (text: string): string => rewrite(text, renaming) ?? text
    if (draft) drafts.set(file, { text: renamed(draft.text), base: renamed(draft.base) })
  }
  for (const [from, to] of renaming.moves) {
    for (const file of drafts.files().filter((file) => `${file}${path.sep}`.startsWith(from + path.sep))) {
      const draft = drafts.get(file)
      drafts.set(file, undefined)
      drafts.set(to + file.slice(from.length), draft)
    }
  }
}

function rewriteRows({ versions, approvals, renames }: Store, workspace: string, rename: Rename): void {
  versions.rewrite(workspace, rename.from, (text) => inWorkflow(text, rename) ?? text)
  for (const approval of approvals.list(workspace)) {
    const renamed = renamedRule(approval, rename)
    if (renamed === approval) continue
    approvals.remove(workspace, approval)
    approvals.add(workspace, renamed)
  }
  renames.add(workspace, rename)
}

/** Renames a thing, and rewrites all that names it. Workers that are on stay on. If any part fails, nothing has changed. */
export function renameEverywhere(store: Store, workspace: string, renaming: Renaming): void {
  const { own, hasTwin, moveRows } = renaming
  const documents = allDocuments(store, workspace).flatMap((document) => {
    if (document.file === own.file) return { ...document, rewrite: own.rewrite ?? document.rewrite }
    return hasTwin ? [] : document
  })
  const rewrites = rewritesOf(documents, renaming)
  const moves = renaming.moves.filter(([from]) => fs.existsSync(from))
  function work(): void {
    const checkCoverage = guardCoverage(workspace, renaming)
    rewriteDrafts(store, documents, renaming)
    if (!hasTwin) rewriteRows(store, workspace, renaming)
    moveRows?.()
    for (const { file, before, after } of rewrites) {
      followRewrite(store, workspace, file, before, after)
      change(file, () => writeWhole(file, after))
    }
    for (const [from, to] of moves) change(from, () => moveSync(from, to))
    checkCoverage()
    store.appState.set('unfinishedRename', null)
  }
  store.database.writeDurably(() => store.appState.set('unfinishedRename', { rewrites, moves }))
  try {
    // The lock keeps other processes from judging a half-done change.
    store.database.writeDurably(() => approveWrite(store, workspace, work))
  } finally {
    undoUnfinishedRename(store)
  }
}
