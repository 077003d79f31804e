import { Check, ChevronDown, ExternalLink, Folder, FolderOpen, Sparkles } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Workspaces } from '#shared/api.ts'
import { runProgress } from '#shared/chat.ts'
import { counted } from '#shared/wording.ts'
import { call, useCall } from '../core/api.ts'
import { folderName } from '../core/location.ts'
import { goTo, openWorkspace, showView } from '../core/navigation.ts'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'

const MOST_RUNS_SHOWN = 3
const LATEST_RUNS = 20
const SHORT_WAIT_MS = 10 * 60 * 1000

function WorkspaceMenu({ current, recent }: Workspaces): ReactNode {
  const trigger = (
    <button type="button" aria-label={`Workspace: ${folderName(current)}`}>
      <Folder />
      {folderName(current)}
      <ChevronDown />
    </button>
  )
  return (
    <Menu align="start" trigger={trigger}>
      {recent.map((folder) => (
        <MenuItem key={folder} icon={folder === current ? Check : Folder} onSelect={() => openWorkspace(folder)}>
          {folderName(folder)}
          <span className="muted one-line">{folder}</span>
        </MenuItem>
      ))}
      <hr />
      <MenuItem icon={FolderOpen} onSelect={() => openWorkspace()}>
        Open a folder…
      </MenuItem>
      <MenuItem icon={ExternalLink} onSelect={() => call('desktop.showWorkspace', { workspace: current })}>
        Show this folder’s files
      </MenuItem>
    </Menu>
  )
}

function RunsUnderWay({ current }: { current: string }): ReactNode {
  const { data: driven = [] } = useCall('runs.running', {}, 'runs')
  const { data: latest = [] } = useCall('runs.list', { workspace: current, limit: LATEST_RUNS }, 'runs')
  // A run that goes on by itself in a moment is under way to whoever watches it.
  const pausing = latest.filter(
    ({ run, wakeAt }) =>
      wakeAt !== null && wakeAt < Date.now() + SHORT_WAIT_MS && !driven.some((other) => other.run === run),
  )
  const running = [...driven, ...pausing]
  return (
    <>
      {running.slice(0, MOST_RUNS_SHOWN).map(({ run, workspace, workflow, status, stepsOver, steps }) => (
        <button
          key={run}
          type="button"
          className="figures"
          onClick={() => goTo({ view: 'run', workspace, workflow, run })}
        >
          <StatusGlyph status={status} />
          {runProgress({ workflow, stepsOver, steps })}
        </button>
      ))}
      {running.length > MOST_RUNS_SHOWN && <span>and {running.length - MOST_RUNS_SHOWN} more</span>}
    </>
  )
}

export function StatusBar({ workspaces, tasks }: { workspaces: Workspaces; tasks: number }): ReactNode {
  const { data } = useCall('settings.read', { workspace: workspaces.current }, 'settings')
  return (
    <footer className="status-bar">
      <WorkspaceMenu {...workspaces} />
      <RunsUnderWay current={workspaces.current} />
      {tasks > 0 && (
        <button type="button" className="needs-you" onClick={() => showView('tasks')}>
          <StatusGlyph status="waiting" />
          {counted(tasks, 'task')} waiting
        </button>
      )}
      <span className="grow" />
      {data && (
        <button type="button" onClick={() => showView('settings')}>
          {data.settings ? <Sparkles /> : <StatusGlyph status="failed" />}
          {data.settings ? (data.settings.model ?? 'No model set') : 'The settings have a problem'}
        </button>
      )}
    </footer>
  )
}
