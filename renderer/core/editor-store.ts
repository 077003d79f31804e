import { create } from 'zustand'
import type { OutputOf } from '#shared/api.ts'
import { modelOf } from '#shared/flow/canvas/model.ts'
import type { Problem } from '#shared/flow/check/check.ts'
import { EMPTY_WORKSPACE, type WorkspaceInfo } from '#shared/flow/check/workspace-info.ts'
import type { FlowDocument } from '#shared/flow/edit/document.ts'
import { applyEdits, type Edit } from '#shared/flow/edit/edits.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { toastError } from '../ui/toasts.tsx'

export interface OpenFile {
  workspace: string
  name: string
}

interface Version {
  text: string
  /** From the last text that parsed, which is not always `text`. */
  document: FlowDocument | undefined
}

export interface History {
  past: Version[]
  future: Version[]
}

/** By the keys of flow/canvas/model.ts. */
export interface Selection {
  steps: readonly string[]
  links: readonly string[]
  notes: readonly string[]
}

export interface EditorState extends Version, History {
  file: OpenFile | undefined
  /** What the file held when it was last read or saved. */
  saved: string
  /** What it holds instead, if it changed under unsaved edits. Null if it is gone. */
  onDisk: string | null | undefined
  parses: boolean
  problems: Problem[]
  effects: string[]
  info: WorkspaceInfo
  named: { modules: string[]; operations: string[] }
  /** Those that start it. */
  triggers: OutputOf<'triggers.list'>
  layout: Record<string, Point>
  selection: Selection
  pane: 'canvas' | 'yaml'
  /** A place for the YAML view to show. */
  reveal: { line: number; column: number } | undefined
  /** A step for the canvas to pan to. Each request is a new object. */
  revealStep: { key: string } | undefined
}

export const NOTHING: Selection = { steps: [], links: [], notes: [] }

export const CLOSED: EditorState = {
  file: undefined,
  text: '',
  document: undefined,
  saved: '',
  onDisk: undefined,
  parses: true,
  problems: [],
  effects: [],
  info: EMPTY_WORKSPACE,
  named: { modules: [], operations: [] },
  triggers: [],
  layout: {},
  selection: NOTHING,
  pane: 'canvas',
  reveal: undefined,
  revealStep: undefined,
  past: [],
  future: [],
}

/** The open workflow. Its text is the document: the canvas and the YAML view both change that, in one history. */
export const useEditor = create<EditorState>(() => CLOSED)

const LONGEST_HISTORY = 300
const UNDO_GROUP_MS = 1500
let undoGroup: { name: string; until: number } | undefined

/** Changes with the same `groupName` that follow closely, such as the keys of one word, are undone as one. */
function pushVersion(next: Partial<Version>, groupName?: string): void {
  const { text, document, past } = useEditor.getState()
  if (next.text === text) return
  const goesOn = groupName !== undefined && undoGroup?.name === groupName && undoGroup.until > Date.now()
  undoGroup = groupName === undefined ? undefined : { name: groupName, until: Date.now() + UNDO_GROUP_MS }
  useEditor.setState({
    ...next,
    future: [],
    past: goesOn ? past : [...past.slice(-LONGEST_HISTORY), { text, document }],
  })
}

export function endUndoGroup(): void {
  undoGroup = undefined
}

export function setText(text: string, groupName?: string): void {
  pushVersion({ text }, groupName)
}

export function isEditable({ document, text }: Version): boolean {
  return document?.text === text
}

/** False if nothing could be changed. */
export function edit(edits: readonly Edit[], groupName?: string): boolean {
  const editor = useEditor.getState()
  if (!editor.document || !isEditable(editor)) return false
  try {
    const document = applyEdits(editor.document, edits)
    pushVersion({ document, text: document.text }, groupName)
    return true
  } catch (error) {
    toastError(error)
    return false
  }
}

/** A step that had another id in that version, and so stands at the same place in a list as long, stays selected. */
function selectionIn({ document: then }: Version, { document: now, selection }: EditorState): Selection {
  if (!then || !now) return selection
  const [before, after] = [modelOf(now.data), modelOf(then.data)]
  if (before.steps.length !== after.steps.length) return selection
  const renamed = (key: string): string | undefined =>
    after.steps[before.steps.findIndex((step) => step.key === key)]?.key
  return { ...selection, steps: selection.steps.map((key) => (after.byKey.has(key) ? key : (renamed(key) ?? key))) }
}

function stepThroughHistory(from: keyof History, to: keyof History): void {
  const editor = useEditor.getState()
  const version = editor[from].at(-1)
  endUndoGroup()
  if (!version) return
  const left: Version = { text: editor.text, document: editor.document }
  useEditor.setState({
    ...version,
    selection: selectionIn(version, editor),
    ...(isEditable(version) && { parses: true }),
    [from]: editor[from].slice(0, -1),
    [to]: [...editor[to], left],
  })
}

export function undo(): void {
  stepThroughHistory('past', 'future')
}

export function redo(): void {
  stepThroughHistory('future', 'past')
}

export function select(selection: Partial<Selection>): void {
  useEditor.setState({ selection: { ...NOTHING, ...selection } })
}
