import {
  ArrowRightToLine,
  Ellipsis,
  FlaskConical,
  GitCompareArrows,
  type LucideIcon,
  Pin,
  PinOff,
  Play,
  Repeat1,
  StepForward,
  Undo2,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { StepRun } from '#shared/run/state.ts'
import { commandProps, isAvailable } from '../core/commands.ts'
import { useEditor } from '../core/editor-store.ts'
import { useLocation } from '../core/location.ts'
import { pinnable, usePins } from '../core/pins.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { toastError } from '../ui/toasts.tsx'
import { endedRun, rerunFromStep } from './rerun.tsx'

/** The commands for one step, in the order of the canvas's menu and the inspector's. */
export const STEP_ICONS = {
  'step.run': Play,
  'step.runUpTo': ArrowRightToLine,
  'step.tryOne': Repeat1,
  'step.goOn': StepForward,
  'step.pin': Pin,
  'step.unpin': PinOff,
}
const RUN_ICONS = {
  'run.goOn': StepForward,
  'run.compare': GitCompareArrows,
  'run.saveTest': FlaskConical,
  'run.undo': Undo2,
}

/** Drawn only as its menu opens, so it has the commands that can be run just then. */
function Commands({ icons }: { icons: Record<string, LucideIcon> }): ReactNode {
  return Object.entries(icons).map(([id, icon]) => {
    const { label, keys, onClick } = commandProps(id)
    return (
      isAvailable(id) && (
        <MenuItem key={id} icon={icon} onSelect={onClick}>
          <span className="grow">{label}</span>
          {keys && <kbd className="muted">{keys}</kbd>}
        </MenuItem>
      )
    )
  })
}

export function StepMenu(): ReactNode {
  return (
    <Menu trigger={<IconButton icon={Play} label="Try this step" />}>
      <Commands icons={STEP_ICONS} />
    </Menu>
  )
}

export function RunMenu(): ReactNode {
  if (!endedRun()) return null
  return (
    <Menu trigger={<Button look="quiet" className="icon" icon={Ellipsis} aria-label="More for this run" />}>
      <Commands icons={RUN_ICONS} />
    </Menu>
  )
}

/** Beside what a step or item got and gave. */
export function StepRunButtons({ stepRun }: { stepRun: StepRun }): ReactNode {
  const { id } = stepRun.node.step
  const isPinned = usePins(({ placed }) => placed.has(id))
  const isSelected = useEditor(({ selection }) => selection.steps[0] === id)
  const canPin = useLocation(({ view }) => view === 'studio') && isSelected && !isPinned && pinnable(id) === stepRun
  const canGoOn = endedRun() !== undefined && stepRun.started !== undefined
  if (!canPin && !canGoOn) return null
  return (
    <div className="row work-buttons">
      {canGoOn && (
        <Button icon={StepForward} onClick={() => rerunFromStep(stepRun).catch(toastError)}>
          Go on from here
        </Button>
      )}
      {canPin && (
        <Button icon={Pin} onClick={commandProps('step.pin').onClick}>
          Pin
        </Button>
      )}
    </div>
  )
}
