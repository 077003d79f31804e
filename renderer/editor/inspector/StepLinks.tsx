import { ArrowLeft, ArrowRight, Link2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useShallow } from 'zustand/shallow'
import type { CanvasStep } from '#shared/flow/canvas/model.ts'
import { currentModel, modelIn } from '../../core/editor-model.ts'
import { select, useEditor } from '../../core/editor-store.ts'
import { Button } from '../../ui/Button.tsx'
import { findLinkEnd } from '../canvas/finders.tsx'
import { pillText } from '../canvas/routing.ts'
import { focusCanvas } from '../canvas/viewport.ts'

function goToLink(key: string): void {
  select({ links: [key] })
  focusCanvas()
}

/** The way to a step's links without a mouse. */
export function StepLinks({ step }: { step: CanvasStep }): ReactNode {
  const links = useEditor(
    useShallow((editor) => modelIn(editor).links.filter(({ from, to }) => from === step.key || to === step.key)),
  )
  return (
    <>
      {links.length > 0 && (
        <ul className="step-links" aria-label="Links">
          {links.map(({ key, from, to, entry }) => {
            const leaves = from === step.key
            return (
              <li key={key}>
                <button type="button" className="menu-item" onClick={() => goToLink(key)}>
                  {leaves ? <ArrowRight /> : <ArrowLeft />}
                  <span className="one-line">
                    {leaves ? 'To' : 'From'} {currentModel().byKey.get(leaves ? to : from)?.title}
                  </span>
                  <span className="muted grow one-line">{pillText(entry)}</span>
                </button>
              </li>
            )
          })}
        </ul>
      )}
      <Button icon={Link2} onClick={() => findLinkEnd(step)}>
        Link to another step
      </Button>
    </>
  )
}
