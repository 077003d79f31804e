import { Inbox, type LucideIcon, ReceiptText, Settings, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { useCall } from '../api.ts'
import { RunsView } from '../runs/RunsView.tsx'
import { SettingsView } from '../settings/SettingsView.tsx'
import { Studio } from '../studio/Studio.tsx'
import { TasksView } from '../tasks/TasksView.tsx'
import { OpenDialog } from '../ui/dialogs.tsx'
import { Toasts } from '../ui/toasts.tsx'
import { showView, showWorkflowList } from './navigation.ts'
import { usePlace, type View } from './place.ts'
import { StatusBar } from './StatusBar.tsx'
import './shell.css'

const VIEWS: Record<View, { label: string; icon: LucideIcon; Content(): ReactNode }> = {
  studio: { label: 'Studio', icon: Workflow, Content: Studio },
  tasks: { label: 'Tasks', icon: Inbox, Content: TasksView },
  runs: { label: 'Runs', icon: ReceiptText, Content: RunsView },
  settings: { label: 'Settings', icon: Settings, Content: SettingsView },
}

function Rail({ current, tasks }: { current: View; tasks: number }): ReactNode {
  return (
    <nav className="rail" aria-label="Views">
      {(Object.keys(VIEWS) as View[]).map((view) => {
        const { label, icon: Icon } = VIEWS[view]
        const open = (): void => (view === 'studio' && current === view ? showWorkflowList() : showView(view))
        return (
          <button key={view} type="button" aria-label={label} aria-current={view === current && 'page'} onClick={open}>
            <Icon />
            {label}
            {view === 'tasks' && tasks > 0 && <span className="count">{tasks > 99 ? '99+' : tasks}</span>}
          </button>
        )
      })}
    </nav>
  )
}

export function App(): ReactNode {
  const { workspaces, view } = usePlace()
  const { data: tasks = 0 } = useCall('tasks.count', {}, 'tasks')
  const { Content } = VIEWS[view]
  return (
    <div className="app">
      {workspaces && (
        <>
          <Rail current={view} tasks={tasks} />
          <main key={workspaces.current}>
            <Content />
          </main>
          <StatusBar workspaces={workspaces} tasks={tasks} />
        </>
      )}
      <OpenDialog />
      <Toasts />
    </div>
  )
}
