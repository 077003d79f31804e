import {
  Bell,
  Blocks,
  CalendarDays,
  GitPullRequest,
  HardDrive,
  Hash,
  type LucideIcon,
  NotebookText,
  Send,
  Sheet,
  Table2,
} from 'lucide-react'
import type { AppListing } from '#shared/api/connections.ts'
import { own } from '#shared/value.ts'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'

const ICONS = { Bell, CalendarDays, GitPullRequest, HardDrive, Hash, NotebookText, Send, Sheet, Table2 }

export function iconOf({ icon }: AppListing): LucideIcon {
  return own(ICONS, icon) ?? Blocks
}

/** Undefined until they have come. */
export function useApps(): AppListing[] | undefined {
  return useCall('connections.apps', { workspace: useWorkspace() }, 'workflows').data
}
