import { present } from '#shared/errors.ts'
import { type CanvasStep, withGroupsAround } from '#shared/flow/canvas/model.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { Command } from '../core/commands.ts'
import { currentModel, soleStep } from '../core/editor-model.ts'
import { useEditor } from '../core/editor-store.ts'
import { commitField } from '../core/focused-field.ts'
import { useLocation } from '../core/location.ts'
import { inEditor } from '../core/navigation.ts'
import { pin, pinnable, unpin, usePins } from '../core/pins.ts'
import { useSelectedRun } from '../core/selected-run.ts'
import { askToRun } from '../runs/RunDialog.tsx'
import { askToUndo } from '../runs/UndoDialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { CompareDialog } from './CompareDialog.tsx'
import { endedRun, rerun, runPart } from './rerun.tsx'
import { SaveTestDialog } from './SaveTestDialog.tsx'
import { showTests } from './TestsDialog.tsx'

const showsEndedRun = (): boolean => (inEditor() || useLocation.getState().view === 'runs') && endedRun() !== undefined
const shownStart = (): RunStart => present(useSelectedRun.getState().runLog).run.start
const isPinned = ({ id }: CanvasStep): boolean => usePins.getState().placed.has(id)
const isRepeated = ({ key }: CanvasStep): boolean =>
  withGroupsAround(currentModel(), key).some((each) => currentModel().byKey.get(each)?.entry.for_each)

function ofStep(
  run: (step: CanvasStep) => unknown,
  when?: (step: CanvasStep) => boolean,
): Pick<Command, 'when' | 'run'> {
  return {
    when() {
      const step = soleStep()
      return inEditor() && step !== undefined && (when?.(step) ?? true)
    },
    run() {
      commitField()
      return run(present(soleStep(), 'The step'))
    },
  }
}

function ofTests(runsAtOnce: boolean): Pick<Command, 'when' | 'run'> {
  return {
    when: inEditor,
    run() {
      commitField()
      showTests(present(useEditor.getState().file), runsAtOnce)
    },
  }
}

export const DEBUG_COMMANDS: Record<string, Command> = {
  'run.trial': {
    menu: 'Run',
    label: 'Trial run',
    when: inEditor,
    run() {
      commitField()
      return askToRun(undefined, { trial: true })
    },
  },
  'run.cluster': {
    menu: 'Run',
    label: 'Run on the cluster',
    when: inEditor,
    run() {
      commitField()
      return askToRun(undefined, { cluster: true })
    },
  },
  'step.run': {
    menu: 'Run',
    label: 'Run this step',
    keys: 'Mod+Shift+Enter',
    ...ofStep((step) => runPart(step, 'step')),
  },
  'step.runUpTo': { menu: 'Run', label: 'Run up to this step', ...ofStep((step) => runPart(step, 'up-to')) },
  'step.tryOne': {
    menu: 'Run',
    label: 'Try with one item',
    ...ofStep((step) => runPart(step, 'up-to', true), isRepeated),
  },
  'step.goOn': { menu: 'Run', label: 'Go on from this step', ...ofStep(rerun, showsEndedRun) },
  'step.pin': {
    menu: 'Run',
    label: 'Pin this output',
    ...ofStep(
      ({ id }) => pin(id),
      (step) => !isPinned(step) && pinnable(step.id) !== undefined,
    ),
  },
  'step.unpin': {
    menu: 'Run',
    label: 'Unpin',
    ...ofStep(({ id }) => unpin(usePins.getState().placed.get(id)), isPinned),
  },
  'run.goOn': {
    menu: 'Run',
    label: 'Go on from this run',
    when: showsEndedRun,
    run() {
      commitField()
      return rerun()
    },
  },
  'run.compare': {
    menu: 'Run',
    label: 'Compare with another run',
    when: showsEndedRun,
    run: (start = shownStart()) => openDialog((close) => <CompareDialog start={start} onClose={close} />),
  },
  'run.saveTest': {
    menu: 'Run',
    label: 'Save as a test',
    when: showsEndedRun,
    run: (start = shownStart()) => openDialog((close) => <SaveTestDialog start={start} onClose={close} />),
  },
  'run.undo': {
    menu: 'Run',
    label: 'Undo this run',
    when: () => showsEndedRun() && !shownStart().trial,
    run: () => askToUndo(shownStart().run),
  },
  'tests.show': { menu: 'Run', label: 'Tests', ...ofTests(false) },
  'tests.run': { menu: 'Run', label: 'Run the tests', keys: 'Mod+Shift+T', ...ofTests(true) },
}
