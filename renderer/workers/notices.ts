import type { WorkerNotice } from '#shared/api/workers.ts'
import { openWorkspace } from '../core/navigation.ts'
import { showInStudio } from '../core/studio-section.ts'
import { toast } from '../ui/toasts.tsx'

export function tellOfWorker({ workspace, title, message }: WorkerNotice): void {
  const run = (): Promise<void> => openWorkspace(workspace).then(() => showInStudio('workers'))
  toast({ title, message, action: { label: 'Open Workers', run } })
}
