import type { TriggerNotice } from '#shared/api/triggers.ts'
import { openWorkspace } from '../core/navigation.ts'
import { showInStudio } from '../core/studio-section.ts'
import { toast } from '../ui/toasts.tsx'

export function showTriggerNotice({ workspace, title, message }: TriggerNotice): void {
  const run = (): Promise<void> => openWorkspace(workspace).then(() => showInStudio('triggers'))
  toast({ title, message, action: { label: 'Open Workers', run } })
}
