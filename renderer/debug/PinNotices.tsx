import { Pin } from 'lucide-react'
import type { ReactNode } from 'react'
import { oneOf } from '#shared/wording.ts'
import { unpin, usePins } from '../core/pins.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { dayAndTime } from '../ui/time.ts'
import './debug.css'

export function LostPins(): ReactNode {
  const lost = usePins((pins) => pins.lost)
  if (lost.length === 0) return null
  const names = oneOf(lost.map(({ step }) => `"${step.id}"`))
  const [subject, object] = lost.length > 1 ? ['their pins do', 'the pins'] : ['its pin does', 'the pin']
  return (
    <Notice tone="warning" action={<Button onClick={() => unpin(...lost)}>Remove {object}</Button>}>
      {`There is no step ${names} any more, so ${subject} nothing.`}
    </Notice>
  )
}

export function PinnedOutput({ id }: { id: string }): ReactNode {
  const pin = usePins(({ placed }) => placed.get(id))
  if (!pin) return null
  return (
    <section className="pinned-output" aria-label="Pinned output">
      <div className="row">
        <Pin />
        <strong className="grow one-line">Pinned at {dayAndTime(pin.at)}</strong>
        <Button onClick={() => unpin(pin)}>Unpin</Button>
      </div>
      <p className="mono one-line">{pin.preview || 'Empty'}</p>
      <p className="field-help">Runs from the canvas use this in place of the step. No other run does.</p>
    </section>
  )
}
