import type { Destination, Workspaces } from '#shared/api.ts'
import { WELCOME_WORKFLOW } from '#shared/flow/name.ts'
import { call } from '../api.ts'
import { closeFile, openFile } from '../editor/file.ts'
import { useEditor } from '../editor/store.ts'
import { showRun } from '../runs/shown-run.ts'
import { currentWorkspace, usePlace, usePreferences, type View } from './place.ts'

export function showView(view: View): void {
  // The Runs view and the canvas each show a run of their own choosing.
  if (view !== usePlace.getState().view && [view, usePlace.getState().view].includes('runs')) showRun(undefined)
  usePlace.setState({ view })
}

function rememberOpen(name: string | null): void {
  usePreferences.setState(({ openWorkflows }) => ({ openWorkflows: { ...openWorkflows, [currentWorkspace()]: name } }))
}

export async function openWorkflow(name: string): Promise<void> {
  const { file } = useEditor.getState()
  if (file?.name !== name || file.workspace !== currentWorkspace()) {
    await openFile({ workspace: currentWorkspace(), name })
    showRun(undefined)
  }
  rememberOpen(name)
  showView('studio')
}

export function showWorkflowList(): void {
  closeFile()
  showRun(undefined)
  rememberOpen(null)
  showView('studio')
}

/** Shows the current workspace as it was left. */
export async function enterWorkspace(workspaces: Workspaces): Promise<void> {
  const name = usePreferences.getState().openWorkflows[workspaces.current]
  closeFile()
  showRun(undefined)
  // Opened before the workspace is shown, so that the list does not flash up first.
  if (name !== null)
    await openFile({ workspace: workspaces.current, name: name ?? WELCOME_WORKFLOW }).catch(() => undefined)
  usePlace.setState({ workspaces, view: 'studio' })
}

/** With no folder, the system asks for one. */
export async function openWorkspace(workspace?: string): Promise<void> {
  const workspaces = await call('desktop.openWorkspace', { workspace })
  if (workspaces.current !== currentWorkspace()) await enterWorkspace(workspaces)
}

export async function goTo(destination: Destination): Promise<void> {
  if (destination.view === 'tasks') showView('tasks')
  else await openWorkspace(destination.workspace)
  if (destination.view !== 'run') return
  // A run outlives its workflow's file.
  await openWorkflow(destination.workflow).catch(() => showView('runs'))
  showRun(destination.run)
  usePreferences.setState({ isRunPanelFolded: false })
}
