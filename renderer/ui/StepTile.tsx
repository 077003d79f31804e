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
import type { StepDefinition, StepGroup, StepIcon } from '#shared/steps/definition.ts'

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

/** As `marks.css` numbers them. */
const TINTS: Record<StepGroup, number> = {
  AI: 0,
  Logic: 1,
  'People and time': 2,
  Files: 3,
  'Lists and data': 3,
  'Apps and services': 4,
}

/** A step type's icon, tinted by its group. With no definition, the type is not known. */
export function StepTile({ definition }: { definition: StepDefinition | undefined }): ReactNode {
  const Icon = definition ? ICONS[definition.icon] : CircleHelp
  return (
    <span className="tile" data-group={definition && TINTS[definition.group]} data-gateway={definition?.gateway}>
      <Icon />
    </span>
  )
}
