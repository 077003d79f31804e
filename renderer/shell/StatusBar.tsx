import { Check, ChevronDown, ExternalLink, Folder, FolderOpen, Sparkles } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Workspaces } from '#shared/api.ts'
import { counted } from '#shared/wording.ts'
import { call, useCall } from '../api.ts'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { goTo, openWorkspace, showView } from './navigation.ts'
import { folderName } from './place.ts'

const MOST_RUNS_SHOWN = 3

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

function RunsUnderWay(): ReactNode {
  const { data: running = [] } = useCall('runs.running', {}, 'runs')
  return (
    <>
      {running.slice(0, MOST_RUNS_SHOWN).map(({ run, workspace, workflow, stepsOver, steps }) => (
        <button
          key={run}
          type="button"
          className="figures"
          onClick={() => goTo({ view: 'run', workspace, workflow, run })}
        >
          <StatusGlyph status="running" />/{workflow} {stepsOver}/{steps}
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
      <RunsUnderWay />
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
