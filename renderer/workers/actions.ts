import { useEffect } from 'react'
import type { OutputOf } from '#shared/api.ts'
import { announce, call, useCall } from '../core/api.ts'
import { currentWorkspace, useWorkspace } from '../core/location.ts'
import { toast } from '../ui/toasts.tsx'
import { offerBacklog } from './backlog.tsx'

const LOOK_EVERY_MS = 2000

export type ListedWorker = OutputOf<'workers.list'>[number]

export function refreshWorkers(): void {
  announce({ topic: 'workers' })
}

/** Asked for again and again while it is shown, since times pass and the workers' folders are not watched. */
export function useWorkers(): { data?: ListedWorker[]; error?: string } {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refreshWorkers(), LOOK_EVERY_MS)
    return () => clearInterval(timer)
  }, [])
  return useCall('workers.list', { workspace: useWorkspace() }, 'workers', 'workflows', 'runs')
}

export async function switchWorker(name: string, on: boolean, workspace = currentWorkspace()): Promise<void> {
  const switchIt = (skipsBacklog?: boolean): Promise<void> =>
    call('workers.switch', { workspace, name, on, skipsBacklog }).finally(refreshWorkers)
  const backlog = on ? await call('workers.backlog', { workspace, name }) : []
  if (backlog.length > 0) offerBacklog(name, backlog, switchIt)
  else await switchIt()
}

export async function removeWorker({ name }: ListedWorker): Promise<void> {
  const worker = { workspace: currentWorkspace(), name }
  await call('workers.delete', worker).finally(refreshWorkers)
  const undo = (): Promise<void> => call('workers.restore', worker).finally(refreshWorkers)
  toast({ message: `${name} is removed.`, action: { label: 'Undo', run: undo } })
}
