import { History } from 'lucide-react'
import { type ReactNode, useEffect, useMemo, useState } from 'react'
import { compareVersions } from '#shared/flow/canvas/differences.ts'
import { documentOf, type FlowDocument } from '#shared/flow/edit/document.ts'
import { useCall } from '../../core/api.ts'
import { useEditor } from '../../core/editor-store.ts'
import { useSelectedRun } from '../../core/selected-run.ts'
import { useAfterPause } from '../../ui/after-pause.ts'
import { Button } from '../../ui/Button.tsx'
import { selectStepOfRun } from './operations.ts'
import { StillCanvas } from './StillCanvas.tsx'

function pickStep(key: string): void {
  const path = useSelectedRun.getState().marks.steps.get(key)?.stepRun.path
  if (path) selectStepOfRun(path)
}

function differs(then: FlowDocument | undefined, now: FlowDocument | undefined): boolean {
  if (!then || !now || then.text === now.text) return false
  return compareVersions(then.data, now.data).differences.some(({ part }) => part !== 'note')
}

/**
 * Stands around the editor's canvas. A run that is chosen is drawn on the workflow as it was, if that was another. An edit
 * brings today's back, and keeps the run's marks, since that is how a failure is mended.
 */
export function RunAsItWas({ children }: { children: ReactNode }): ReactNode {
  const run = useSelectedRun(({ id }) => id)
  const [isPast, setPast] = useState(false)
  return (
    <div className="run-canvas">
      {!(run && isPast) && children}
      {run && <Past key={run} run={run} isPast={isPast} setPast={setPast} />}
    </div>
  )
}

function Past({ run, isPast, setPast }: { run: string; isPast: boolean; setPast(isPast: boolean): void }): ReactNode {
  const text = useCall('runs.workflow', { run }).data?.text
  const then = useMemo(() => {
    const { document } = useEditor.getState()
    return text === undefined ? undefined : text === document?.text ? document : documentOf(text)
  }, [text])
  const now = useAfterPause(useEditor(({ document }) => document))
  const isChanged = useMemo(() => differs(then, now), [then, now])
  const picked = useEditor(({ selection }) => selection.steps[0])
  const [chosenOver] = useState(() => useEditor.getState().text)

  useEffect(() => {
    const editor = useEditor.getState()
    setPast(editor.text === chosenOver && differs(then, editor.document))
    const stop = useEditor.subscribe((next, before) => next.text !== before.text && setPast(false))
    return () => {
      stop()
      setPast(false)
    }
  }, [then, chosenOver, setPast])

  return (
    <>
      {isPast && then && (
        <StillCanvas text={then.text} label="The workflow as it was" showsRun picked={picked} onPick={pickStep} />
      )}
      {(isPast || isChanged) && (
        <div className="canvas-caption" role="status">
          <History />
          {isPast ? 'The workflow as it was for this run' : 'The workflow has changed since this run'}
          <Button look="quiet" onClick={() => setPast(!isPast)}>
            {isPast ? 'Edit today’s' : 'Show it as it was'}
          </Button>
        </div>
      )}
    </>
  )
}
