import type { ChangeEvent } from '#shared/api.ts'
import { useSessions } from '../compose/sessions.ts'
import { call, onChangeEvent } from '../core/api.ts'
import { defineCommands, handleKey } from '../core/commands.ts'
import { followDisk } from '../core/editor-file.ts'
import { useLocation } from '../core/location.ts'
import { enterWorkspace, goTo } from '../core/navigation.ts'
import { usePreferences } from '../core/preferences.ts'
import { useSelectedRun } from '../core/selected-run.ts'
import { showInStudio } from '../core/studio-section.ts'
import { reportDamage } from '../settings/damage.tsx'
import { showTriggerNotice } from '../triggers/notices.ts'
import { useTriggerDrafts } from '../triggers/unsaved.ts'
import { dismissStaleToasts, toastError } from '../ui/toasts.tsx'
import { COMMANDS } from './command-list.tsx'
import { runFromMenu, syncMenu } from './menu.ts'
import { isOnScreen, tellOfFailure, tellOfTask } from './run-toasts.tsx'

async function goToPendingDestination(): Promise<void> {
  const destination = await call('desktop.takeDestination', {})
  if (destination) await goTo(destination)
  if (destination?.view === 'triggers') showInStudio('triggers')
}

function handleChange(event: ChangeEvent): void {
  if (event.topic === 'command') void runFromMenu(event.id)
  else if (event.topic === 'destination') void goToPendingDestination()
  else if (event.topic === 'workflows' || event.topic === 'settings') followDisk()
  else if (event.topic === 'tasks') void dismissStaleToasts()
  else if (event.topic === 'triggers' && event.notice) showTriggerNotice(event.notice)
  else if (event.topic === 'run-failed' && !isOnScreen(event.run.run)) tellOfFailure(event.run)
  else if (event.topic === 'task-opened' && !isOnScreen(event.task.run) && useLocation.getState().view !== 'tasks')
    tellOfTask(event.task)
}

export async function start({ reopens }: { reopens: boolean }): Promise<void> {
  defineCommands(COMMANDS)
  useSelectedRun.subscribe(({ chosenAt }, before) => chosenAt !== before.chosenAt && void dismissStaleToasts())
  addEventListener('unhandledrejection', ({ reason }) => reason?.name !== 'Canceled' && toastError(reason))
  const restoring = [usePreferences, useSessions, useTriggerDrafts].map((store) => store.persist.rehydrate())
  const [workspaces] = await Promise.all([call('workspaces.list', {}), ...restoring])
  enterWorkspace(workspaces, { reopens })
  // Before Monaco sees the key, so that Undo is the editor's one history.
  addEventListener('keydown', handleKey, { capture: true })
  onChangeEvent(handleChange)
  await Promise.all([goToPendingDestination(), syncMenu()])
  await reportDamage()
}
