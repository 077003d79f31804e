import {
  BadgePlus,
  Bookmark,
  Braces,
  CircleHelp,
  Clock,
  Code,
  Compass,
  Database,
  FileInput,
  FileOutput,
  FileScan,
  FileSearch,
  FolderSearch,
  GitFork,
  Globe,
  Group,
  Inbox,
  Layers,
  ListCollapse,
  ListFilter,
  type LucideIcon,
  Mail,
  MailCheck,
  Merge,
  Octagon,
  Plug,
  Plus,
  RadioTower,
  Reply,
  ScanText,
  Sparkles,
  Split,
  SquareFunction,
  SquareTerminal,
  UserRound,
  WandSparkles,
  Workflow,
  Zap,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { STEP_GROUPS, type StepDefinition, type StepIcon } from '#shared/steps/definition.ts'

const ICONS: Record<StepIcon, LucideIcon> = {
  BadgePlus,
  Bookmark,
  Braces,
  Clock,
  Code,
  Compass,
  Database,
  FileInput,
  FileOutput,
  FileScan,
  FileSearch,
  FolderSearch,
  GitFork,
  Globe,
  Group,
  Layers,
  ListCollapse,
  ListFilter,
  Inbox,
  Mail,
  MailCheck,
  Merge,
  Octagon,
  Plug,
  Plus,
  RadioTower,
  Reply,
  ScanText,
  Sparkles,
  Split,
  SquareFunction,
  SquareTerminal,
  UserRound,
  WandSparkles,
  Workflow,
  Zap,
}

/** A step type's icon, tinted by its group. With no definition, the type is not known. */
export function StepTile({ definition }: { definition: StepDefinition | undefined }): ReactNode {
  const Icon = definition ? ICONS[definition.icon] : CircleHelp
  return (
    <span
      className="tile"
      data-group={definition && STEP_GROUPS.indexOf(definition.group)}
      data-gateway={definition?.gateway}
    >
      <Icon />
    </span>
  )
}
