import { Inbox, type LucideIcon, MessageSquare, ReceiptText, Settings, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { Chat } from '../chat/Chat.tsx'
import { useCall } from '../core/api.ts'
import { useEditor } from '../core/editor-store.ts'
import { useLocation, type View } from '../core/location.ts'
import { showView, showWorkflowList } from '../core/navigation.ts'
import { type StudioSection, showInStudio } from '../core/studio-section.ts'
import { RunMenu, StepRunButtons } from '../debug/buttons.tsx'
import { RunCanvas } from '../editor/canvas/RunCanvas.tsx'
import { DropTarget } from '../imports/DropTarget.tsx'
import { RunsView } from '../runs/RunsView.tsx'
import { showRuns } from '../runs/run-filters.ts'
import { SettingsView } from '../settings/SettingsView.tsx'
import { STUDIO_SECTIONS, Studio } from '../studio/Studio.tsx'
import { TasksView } from '../tasks/TasksView.tsx'
import { OpenDialog } from '../ui/dialogs.tsx'
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx'
import { Tip } from '../ui/Tip.tsx'
import { Toasts } from '../ui/toasts.tsx'
import { StatusBar } from './StatusBar.tsx'
import { Unopened } from './Unopened.tsx'
import './app.css'

const VIEWS: Record<View, { label: string; icon: LucideIcon; Content(): ReactNode }> = {
  studio: { label: 'Studio', icon: Workflow, Content: Studio },
  chat: { label: 'Chat', icon: MessageSquare, Content: Chat },
  tasks: { label: 'Tasks', icon: Inbox, Content: TasksView },
  runs: {
    label: 'Runs',
    icon: ReceiptText,
    Content: () => <RunsView RunActions={RunMenu} StepActions={StepRunButtons} Canvas={RunCanvas} />,
  },
  settings: { label: 'Settings', icon: Settings, Content: SettingsView },
}

/** Where a view's button leads from within that view. */
const START_OF: Partial<Record<View, () => void>> = { studio: showWorkflowList, runs: showRuns }

interface RailButtonProps {
  label: string
  icon: LucideIcon
  isNarrow: boolean
  isCurrent?: boolean
  count?: number
  onClick(): void
}

function RailButton({ label, icon: Icon, isNarrow, isCurrent, count = 0, onClick }: RailButtonProps): ReactNode {
  return (
    <Tip text={label} side="right" isOff={!isNarrow}>
      <button type="button" aria-label={label} aria-current={isCurrent && 'page'} onClick={onClick}>
        <Icon />
        {!isNarrow && label}
        {count > 0 && <span className="count">{count > 99 ? '99+' : count}</span>}
      </button>
    </Tip>
  )
}

/** On the canvas it shrinks to icons, and takes in the rest of Studio. */
function Rail({ current, tasks, isNarrow }: { current: View; tasks: number; isNarrow: boolean }): ReactNode {
  const views = (Object.keys(VIEWS) as View[]).map((view) => (
    <RailButton
      key={view}
      {...VIEWS[view]}
      isNarrow={isNarrow}
      isCurrent={view === current}
      count={view === 'tasks' ? tasks : 0}
      onClick={() => (current === view ? START_OF[view]?.() : showView(view))}
    />
  ))
  const sections = (Object.keys(STUDIO_SECTIONS) as StudioSection[])
    .filter((section) => isNarrow && section !== 'workflows')
    .map((section) => (
      <RailButton
        key={section}
        label={`Studio › ${STUDIO_SECTIONS[section].label}`}
        icon={STUDIO_SECTIONS[section].icon}
        isNarrow
        onClick={() => showInStudio(section)}
      />
    ))
  return (
    <nav className={isNarrow ? 'rail narrow' : 'rail'} aria-label="Views">
      {views.slice(0, -1)}
      {isNarrow && <hr />}
      {sections}
      {views.at(-1)}
    </nav>
  )
}

export function App(): ReactNode {
  const { workspaces, view, unopened } = useLocation()
  const openName = useEditor(({ file }) => file?.name)
  const { data: tasks = 0 } = useCall('tasks.count', {}, 'tasks')
  const { Content } = VIEWS[view]
  return (
    <div className="app">
      {workspaces && (
        <>
          <Rail current={view} tasks={tasks} isNarrow={view === 'studio' && (openName ?? unopened) !== undefined} />
          <main key={workspaces.current}>
            <ErrorBoundary key={view === 'studio' ? `/${openName ?? ''}` : view}>
              {view === 'studio' && unopened ? <Unopened {...unopened} /> : <Content />}
            </ErrorBoundary>
          </main>
          <DropTarget />
          <StatusBar workspaces={workspaces} tasks={tasks} />
        </>
      )}
      <OpenDialog />
      <Toasts />
    </div>
  )
}
