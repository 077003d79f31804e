import {
  ChevronLeft,
  ChevronsLeft,
  CircleAlert,
  CircleDashed,
  FileClock,
  FlaskConical,
  Play,
  Redo2,
  RotateCcw,
  Server,
  Sparkles,
  TriangleAlert,
  Undo2,
  Wand2,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { Fragment } from 'react'
import { useShallow } from 'zustand/shallow'
import { isError, isMistake } from '#shared/flow/check/check.ts'
import { TRIAL_TEXT } from '#shared/run/changes.ts'
import { counted } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { commandProps } from '../core/commands.ts'
import { canRevert } from '../core/editor-file.ts'
import { type OpenFile, useEditor } from '../core/editor-store.ts'
import { fixOf } from '../core/fixing.ts'
import { usePreferences } from '../core/preferences.ts'
import { problemText, showProblem } from '../core/problems.ts'
import { PastRuns } from '../runs/PastRuns.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { Segments } from '../ui/choices.tsx'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { Tip } from '../ui/Tip.tsx'

const PANES = [
  { value: 'canvas', label: 'Canvas' },
  { value: 'yaml', label: 'YAML' },
] as const
const MOST_PROBLEMS_LISTED = 100

function ProblemsMenu(): ReactNode {
  const problems = useEditor((editor) => editor.problems).filter(isMistake)
  if (problems.length === 0) return null
  const hasError = problems.some(isError)
  const trigger = (
    <Button
      look="quiet"
      className={hasError ? 'is-error' : 'is-warning'}
      icon={hasError ? CircleAlert : TriangleAlert}
      aria-label={counted(problems.length, 'problem')}
    >
      <span className="when-wide">{counted(problems.length, 'problem')}</span>
    </Button>
  )
  return (
    <Menu trigger={trigger}>
      {[...problems.slice(0, MOST_PROBLEMS_LISTED).entries()].map(([place, problem]) => (
        <Fragment key={place}>
          <MenuItem icon={isError(problem) ? CircleAlert : TriangleAlert} onSelect={() => showProblem(problem)}>
            <span className="grow">{problemText(problem)}</span>
            <span className="muted figures">{[problem.step, `line ${problem.line}`].filter(Boolean).join(' · ')}</span>
          </MenuItem>
          {problem.fix && (
            <MenuItem className="fix" icon={Wand2} onSelect={() => fixOf(problem)?.apply()}>
              {problem.fix.label}
            </MenuItem>
          )}
        </Fragment>
      ))}
    </Menu>
  )
}

function CommandButton({ id, ...rest }: { id: string } & Parameters<typeof Button>[0]): ReactNode {
  const { label, keys, onClick } = commandProps(id)
  return (
    <Tip text={label} keys={keys}>
      <Button onClick={onClick} {...rest}>
        {label}
      </Button>
    </Tip>
  )
}

export function VersionsItem(): ReactNode {
  const { label, onClick } = commandProps('workflow.versions')
  return (
    <MenuItem icon={FileClock} onSelect={onClick}>
      {label}
    </MenuItem>
  )
}

export function RevertItem(): ReactNode {
  const { label, onClick } = commandProps('workflow.revert')
  return (
    useEditor(canRevert) && (
      <MenuItem icon={RotateCcw} onSelect={onClick}>
        {label}
      </MenuItem>
    )
  )
}

export function Toolbar({ file, menu }: { file: OpenFile; menu: ReactNode }): ReactNode {
  const [pane, isUnsaved, canUndo, canRedo] = useEditor(
    useShallow(
      ({ pane, text, saved, onDisk, past, future }) =>
        [pane, text !== saved || onDisk === null, past.length > 0, future.length > 0] as const,
    ),
  )
  const isInspectorOpen = usePreferences((preferences) => preferences.isInspectorOpen)
  const queue = useCall('cluster.queue', { workspace: file.workspace }, 'settings').data
  return (
    <header className="bar toolbar">
      <IconButton icon={ChevronLeft} {...commandProps('view.workflows')} />
      <h1 className="one-line" title={file.name}>
        {file.name}
      </h1>
      {isUnsaved && <span className="unsaved" role="img" aria-label="Unsaved changes" />}
      {menu}
      <Segments label="View" value={pane} choices={PANES} onChange={(chosen) => useEditor.setState({ pane: chosen })} />
      <span className="grow" />
      <ProblemsMenu />
      <span className="row when-wide">
        <IconButton icon={Undo2} disabled={!canUndo} {...commandProps('edit.undo')} />
        <IconButton icon={Redo2} disabled={!canRedo} {...commandProps('edit.redo')} />
        <IconButton icon={Sparkles} {...commandProps('compose.change')} />
        <IconButton icon={FlaskConical} {...commandProps('tests.show')} />
      </span>
      <PastRuns file={file} />
      <CommandButton id="workflow.save" disabled={!isUnsaved} />
      <Tip text={`A trial run. ${TRIAL_TEXT}`}>
        <Button icon={CircleDashed} aria-label="Trial run" onClick={commandProps('run.trial').onClick}>
          <span className="when-widest">Trial run</span>
        </Button>
      </Tip>
      {queue && <IconButton icon={Server} {...commandProps('run.cluster')} />}
      <CommandButton id="run.start" look="primary" icon={Play} />
      {!isInspectorOpen && <IconButton icon={ChevronsLeft} {...commandProps('editor.inspector')} />}
    </header>
  )
}
