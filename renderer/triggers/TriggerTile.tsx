import {
  Bell,
  CalendarClock,
  CircleAlert,
  ClipboardList,
  FolderInput,
  type LucideIcon,
  Mail,
  MessageCircle,
  Siren,
  Webhook,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { TriggerIcon } from '#shared/triggers/definition.ts'
import { type TriggerKind, triggerDefinitions } from '#shared/triggers/registry.ts'

export const TRIGGER_ICONS: Record<TriggerIcon, LucideIcon> = {
  calendar: CalendarClock,
  folder: FolderInput,
  webhook: Webhook,
  form: ClipboardList,
  bell: Bell,
  mail: Mail,
  alarm: Siren,
  message: MessageCircle,
}

/** With no kind, something is wrong with the trigger. */
export function TriggerTile({ kind }: { kind: TriggerKind | null }): ReactNode {
  const Icon = kind ? TRIGGER_ICONS[triggerDefinitions[kind].icon] : CircleAlert
  return (
    <span className="tile" data-group={kind ? 2 : undefined}>
      <Icon />
    </span>
  )
}
