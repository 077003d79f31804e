import type { WorkflowFile } from '#shared/api.ts'
import { messageOf } from '#shared/errors.ts'
import type { WorkspaceInfo } from '#shared/flow/check/workspace-info.ts'
import { isSame } from '#shared/value.ts'
import type { Analysis, Drawing } from './analysis.ts'
import { analyseInWorker } from './analysis-client.ts'
import { call, coalesced } from './api.ts'
import { takeAnalysis } from './checking.ts'
import {
  CLOSED,
  type EditorState,
  endUndoGroup,
  type History,
  type OpenFile,
  setText,
  useEditor,
} from './editor-store.ts'
import { useFieldDrafts } from './field-drafts.ts'
import { readTriggers } from './open-triggers.ts'
import { reloadSamples } from './samples.ts'

// The open workflow and its file: opening, drafts, saving, and changes made elsewhere.

/** Undo still works after a visit to another workflow. */
const histories = new Map<string, History & { text: string }>()
export const keyOf = ({ workspace, name }: OpenFile): string => `${workspace}/${name}`

/** Counts the closings, each of which overtakes an opening that is under way. */
let closings = 0

export function closeFile(): void {
  closings += 1
  const { file, text, past, future } = useEditor.getState()
  if (file) histories.set(keyOf(file), { text, past, future })
  endUndoGroup()
  useEditor.setState(CLOSED)
}

function readWithInfo(file: OpenFile, named?: EditorState['named']): Promise<[WorkflowFile, WorkspaceInfo]> {
  const { workspace, name: open } = file
  return Promise.all([call('workflows.read', file), call('workflows.info', { workspace, open, ...named })])
}

interface Read {
  state: Partial<EditorState> & Pick<EditorState, 'text'>
  /** The canvas is drawn without waiting for this. */
  checked: Promise<Analysis>
}

async function readFile(file: OpenFile): Promise<Read | undefined> {
  const [{ text: onDisk, draft }, info] = await readWithInfo(file)
  const text = draft?.text ?? onDisk
  if (text === null) return undefined
  const saved = draft && onDisk !== text ? draft.base : text
  const drawing = Promise.withResolvers<Drawing & Partial<Analysis>>()
  const checked = analyseInWorker({ name: file.name, text, info, placed: {} }, drawing.resolve)
  const [analysis, triggers] = await Promise.all([Promise.race([drawing.promise, checked]), readTriggers(file)])
  const parses = analysis.document !== undefined
  const history = histories.get(keyOf(file))
  const state: Read['state'] = {
    ...(history?.text === text && history),
    ...analysis,
    file,
    text,
    saved,
    info,
    triggers,
    parses,
    onDisk: onDisk === saved ? undefined : onDisk,
    pane: parses ? 'canvas' : 'yaml',
    reveal: parses ? undefined : analysis.problems?.[0],
  }
  return { state, checked }
}

export type Opening = { outcome: 'opened' | 'missing' | 'overtaken' } | { outcome: 'unreadable'; fault: string }

export async function openFile(file: OpenFile): Promise<Opening> {
  closeFile()
  const turn = closings
  const [read, typed] = await Promise.all([
    readFile(file).catch(messageOf),
    call('fields.read', file).catch(() => ({})),
  ])
  if (turn !== closings) return { outcome: 'overtaken' }
  if (typeof read === 'string') return { outcome: 'unreadable', fault: read }
  useFieldDrafts.setState({ typed })
  if (!read) return { outcome: 'missing' }
  const { state, checked } = read
  useEditor.setState(state)
  void checked.then((analysis) => useEditor.getState().info === state.info && takeAnalysis(file, state.text, analysis))
  return { outcome: 'opened' }
}

// Every change is sent at once, so that a kill a moment later loses nothing.
useEditor.subscribe(({ file, text, saved }, before) => {
  if (file && file === before.file && (text !== before.text || saved !== before.saved))
    void call('workflows.keepDraft', { ...file, text, base: saved })
})

let lastDiskTask: Promise<unknown> = Promise.resolve()

/** Saves and reads take turns, or the app's own save could pass for someone else's. */
function queueDiskTask<T>(work: (file: OpenFile) => Promise<T>): Promise<T | undefined> {
  const { file } = useEditor.getState()
  const result = lastDiskTask.then(() => (file && useEditor.getState().file === file ? work(file) : undefined))
  lastDiskTask = result.catch(() => undefined)
  return result
}

/** False if the file has changed elsewhere, in which case neither version is touched. */
export async function save(): Promise<boolean> {
  endUndoGroup()
  const isSaved = await queueDiskTask(async (file) => {
    const { text, saved } = useEditor.getState()
    const refusal = await call('workflows.save', { ...file, text, base: saved })
    if (useEditor.getState().file === file)
      useEditor.setState(refusal ? { onDisk: refusal.conflict } : { saved: text, onDisk: undefined })
    return !refusal
  })
  return isSaved ?? false
}

export async function readDisk(): Promise<void> {
  await queueDiskTask(async (file) => {
    const [{ text: onDisk }, read] = await readWithInfo(file, useEditor.getState().named)
    const editor = useEditor.getState()
    if (editor.file !== file) return
    const info = { ...read, ...(editor.info.samples && { samples: editor.info.samples }) }
    reloadSamples()
    if (!isSame(info as never, editor.info as never)) useEditor.setState({ info })
    if (onDisk === editor.saved) useEditor.setState({ onDisk: undefined })
    else if (onDisk !== null && (editor.text === editor.saved || editor.text === onDisk)) takeFromDisk(onDisk)
    else useEditor.setState({ onDisk })
  })
}

export const followDisk = coalesced(readDisk)

// At first the window knows only the modules and operations that other workflows name.
useEditor.subscribe(({ named, info }, before) => {
  const lacks = (kind: keyof typeof named): boolean => named[kind].some((name) => !Object.hasOwn(info[kind], name))
  if (named !== before.named && (lacks('modules') || lacks('operations'))) followDisk()
})

/** Undo brings back the text that this replaces. */
export function takeFromDisk(onDisk: string): void {
  setText(onDisk)
  useEditor.setState({ saved: onDisk, onDisk: undefined })
}

/** A draft that was never saved, or whose file has gone, has nothing to go back to. */
export function canRevert({ file, text, saved, onDisk }: EditorState): boolean {
  return file !== undefined && onDisk !== null && text !== (onDisk ?? saved)
}

export function revert(): void {
  const { saved, onDisk } = useEditor.getState()
  takeFromDisk(onDisk ?? saved)
}

export function saveOver(onDisk: string): Promise<boolean> {
  useEditor.setState({ saved: onDisk, onDisk: undefined })
  return save()
}
