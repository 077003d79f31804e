import { useEffect } from 'react'
import type { OutputOf } from '#shared/api.ts'
import { readTriggerFile } from '#shared/triggers/file.ts'
import { announce, call, useCall } from '../core/api.ts'
import { currentWorkspace, useWorkspace } from '../core/location.ts'
import { toast } from '../ui/toasts.tsx'
import { offerBacklog } from './backlog.tsx'

const LOOK_EVERY_MS = 2000

export type ListedTrigger = OutputOf<'triggers.list'>[number]

export function refreshTriggers(): void {
  announce({ topic: 'triggers' })
}

/** Triggers are asked for again and again while they are shown, since times pass and the triggers' folders are not watched. */
export function useLookingAgain(): void {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refreshTriggers(), LOOK_EVERY_MS)
    return () => clearInterval(timer)
  }, [])
}

export function useTriggers(): { data?: ListedTrigger[]; error?: string } {
  useLookingAgain()
  return useCall('triggers.list', { workspace: useWorkspace() }, 'triggers', 'workflows', 'runs')
}

export async function switchTrigger(name: string, on: boolean, workspace = currentWorkspace()): Promise<void> {
  const switchIt = (skipsBacklog?: boolean): Promise<void> =>
    call('triggers.switch', { workspace, name, on, skipsBacklog }).finally(refreshTriggers)
  const backlog = on ? await call('triggers.backlog', { workspace, name }) : []
  if (backlog.length > 0) offerBacklog(name, backlog, switchIt)
  else await switchIt()
}

/** Only a schedule needs nothing to come in. */
export function canRunNow({ enabled, text }: ListedTrigger): boolean {
  const { source, isOnCluster } = readTriggerFile(text ?? '')
  return enabled && source?.schedule !== undefined && !isOnCluster
}

export function runNow({ name }: ListedTrigger): Promise<string> {
  return call('triggers.run', { workspace: currentWorkspace(), name }).finally(refreshTriggers)
}

export async function removeTrigger({ name }: ListedTrigger): Promise<void> {
  const trigger = { workspace: currentWorkspace(), name }
  await call('triggers.delete', trigger).finally(refreshTriggers)
  const undo = (): Promise<void> => call('triggers.restore', trigger).finally(refreshTriggers)
  toast({ message: `${name} is removed.`, action: { label: 'Undo', run: undo } })
}
