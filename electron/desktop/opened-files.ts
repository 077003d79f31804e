import path from 'node:path'
import { dialog } from 'electron'
import { messageOf } from '#shared/errors.ts'
import { copyInto, homeOf } from '../service/workflows/opened-files.ts'
import { isFolder } from '../workspace/paths.ts'
import type { Desktop } from './calls.ts'

async function agreesToCopy(file: string, workspace: string, name: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox({
    type: 'question',
    title: 'Stepwell',
    message: `Add ${path.basename(file)} to ${path.basename(workspace)}?`,
    detail: `This file is in no workspace. A copy of it is opened as /${name}, and nothing runs until you run it.`,
    buttons: ['Add a copy', 'Cancel'],
    cancelId: 1,
  })
  return response === 0
}

async function showFile({ service, windows, openWorkspace }: Desktop, file: string): Promise<void> {
  const home = homeOf(file)
  const workspace = home ? openWorkspace(home.workspace).current : service.workspaces.list().current
  const workflow =
    home?.workflow ??
    (await copyInto(service.workflows, workspace, file, (name) => agreesToCopy(file, workspace, name)))
  windows.show(workflow === undefined ? undefined : { view: 'workflow', workspace, workflow })
}

/** Brings the window forward, on the folder or the workflow's file if one is given. */
export async function showOpened(desktop: Desktop, place: string | undefined): Promise<void> {
  try {
    if (place === undefined) desktop.windows.show()
    else if (!isFolder(place)) await showFile(desktop, place)
    else desktop.windows.show({ view: 'workspace', workspace: desktop.openWorkspace(place).current })
  } catch (error) {
    await dialog.showMessageBox({ type: 'error', message: `${place} cannot be opened`, detail: messageOf(error) })
  }
}
