import type { Destination, Workspaces } from '#shared/api.ts'
import { AGENT_TURN } from '#shared/chat.ts'
import { WELCOME_WORKFLOW } from '#shared/flow/file/name.ts'
import { closeDialog } from '../ui/dialogs.tsx'
import { call } from './api.ts'
import { closeFile, type Opening, openFile } from './editor-file.ts'
import { useEditor } from './editor-store.ts'
import { currentWorkspace, useLocation, type View } from './location.ts'
import { openChatOfRun } from './open-chat.ts'
import { usePreferences } from './preferences.ts'
import { fetchRunUpdate, showRun } from './selected-run.ts'

export function showView(view: View): void {
  // The Runs view and the canvas each show a run of their own choosing.
  if (view !== useLocation.getState().view && [view, useLocation.getState().view].includes('runs')) showRun(undefined)
  useLocation.setState({ view })
}

function rememberOpen(name: string | null): void {
  usePreferences.setState(({ openWorkflows }) => ({ openWorkflows: { ...openWorkflows, [currentWorkspace()]: name } }))
}

/** A dialog goes with the workflow that it was opened on, or it would act on the next. */
function leaveWorkflow(): void {
  closeDialog()
  closeFile()
  showRun(undefined)
  useLocation.setState({ unopened: undefined })
}

/** The view changes before the file is read, so that a slow file never undoes a later move. */
async function tryToOpen(name: string): Promise<Opening['outcome']> {
  const { file } = useEditor.getState()
  showView('studio')
  if (file?.name === name && file.workspace === currentWorkspace()) return 'opened'
  leaveWorkflow()
  useLocation.setState({ unopened: { name } })
  const opening = await openFile({ workspace: currentWorkspace(), name })
  if (opening.outcome === 'overtaken') return opening.outcome
  useLocation.setState({ unopened: opening.outcome === 'unreadable' ? { name, fault: opening.fault } : undefined })
  if (opening.outcome === 'opened') rememberOpen(name)
  return opening.outcome
}

export async function openWorkflow(name: string): Promise<void> {
  if ((await tryToOpen(name)) === 'missing') throw new Error(`There is no workflow ${name} any more.`)
}

export function showWorkflowList(): void {
  leaveWorkflow()
  rememberOpen(null)
  showView('studio')
}

/** Shows the current workspace at once, and then the workflow that was left open in it. */
export function enterWorkspace(workspaces: Workspaces, { reopens = true } = {}): void {
  const name = usePreferences.getState().openWorkflows[workspaces.current]
  leaveWorkflow()
  useLocation.setState({ workspaces, view: 'studio' })
  if (!reopens) rememberOpen(null)
  else if (name !== null) void tryToOpen(name ?? WELCOME_WORKFLOW)
}

/** With no folder, the system asks for one. */
export async function openWorkspace(workspace?: string): Promise<void> {
  const workspaces = await call('desktop.openWorkspace', { workspace })
  if (workspaces.current !== currentWorkspace()) enterWorkspace(workspaces)
}

async function goToRun(workspace: string, workflow: string, run: string): Promise<void> {
  if (workflow === AGENT_TURN && (await openChatOfRun(run))) return showView('chat')
  const [start] = (await fetchRunUpdate(run, 0)).events
  if (workspace !== currentWorkspace()) return
  // A run of a file from elsewhere has only its name in common with the workspace's workflow.
  const outcome =
    workflow === AGENT_TURN || (start?.type === 'run.started' && start.file) ? 'missing' : await tryToOpen(workflow)
  if (outcome === 'overtaken') return
  // A run outlives its workflow's file.
  if (outcome !== 'opened') showView('runs')
  showRun(run)
  usePreferences.setState({ isRunPanelFolded: false })
}

export async function goTo(destination: Destination): Promise<void> {
  if (destination.view === 'tasks') showView('tasks')
  else await openWorkspace(destination.workspace)
  if (destination.view === 'workflow') await openWorkflow(destination.workflow)
  if (destination.view === 'run') await goToRun(currentWorkspace(), destination.workflow, destination.run)
}

export const inEditor = (): boolean =>
  useLocation.getState().view === 'studio' && useEditor.getState().file !== undefined
