import { Ear } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { counted } from '#shared/wording.ts'
import { call, useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Button } from '../ui/Button.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { shortMoment } from '../ui/time.ts'
import { refreshTriggers, useLookingAgain } from './actions.ts'

/** Listening lapses by itself, in case the app is killed meanwhile. */
const RENEW_MS = 60_000

interface DeliveriesProps {
  name: string
  /** The file as it stands in the dialog, for a trigger that can listen. Null while it has no secret. */
  text?: string | null
}

/** What has come to a trigger's address, and why any of it was refused. */
export function Deliveries({ name, text }: DeliveriesProps): ReactNode {
  const workspace = useWorkspace()
  useLookingAgain()
  const { data } = useCall('triggers.deliveries', { workspace, name }, 'triggers', 'runs')
  const [since, setSince] = useState<number>()
  const isHeard = since !== undefined && data !== undefined && (data.heard ?? 0) >= since
  const isListening = since !== undefined && !isHeard && Boolean(text)
  useEffect(() => {
    if (!isListening || !text) return
    const listen = (given: string | null): void =>
      void call('triggers.listen', { workspace, name, text: given }).then(refreshTriggers)
    listen(text)
    const renewing = setInterval(() => listen(text), RENEW_MS)
    return () => {
      clearInterval(renewing)
      listen(null)
    }
  }, [isListening, workspace, name, text])

  const deliveries = data?.deliveries ?? []
  if (text === undefined && deliveries.length === 0) return null
  return (
    <section className="field" aria-label="Recent deliveries">
      <div className="row">
        <span className="field-label grow">Recent deliveries</span>
        {text !== undefined && (
          <Button
            icon={isListening ? undefined : Ear}
            disabled={!text}
            onClick={() => setSince(isListening ? undefined : Date.now())}
          >
            {isListening ? 'Stop listening' : 'Listen for one'}
          </Button>
        )}
      </div>
      <p className="row hook-listening" role="status">
        {(isListening || isHeard) && <StatusGlyph status={isHeard ? 'done' : 'running'} />}
        {isListening && 'Listening. Have the sender send one now.'}
        {isHeard && 'One came. Its fields are in Data to use, under Worker, once this worker is saved.'}
      </p>
      {deliveries.length === 0 ? (
        !isListening && (
          <p className="field-help">None yet. Listen for a real one to pick from its fields in the steps.</p>
        )
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls.
        <ul className="deliveries" tabIndex={0} aria-label="Deliveries">
          {deliveries.map(({ time, count, outcome, isRefused, run }) => (
            <li key={`${time} ${run} ${outcome}`}>
              <StatusGlyph status={isRefused ? 'failed' : 'done'} />
              <span className="grow">
                {outcome}
                {count > 1 && <span className="muted"> {counted(count, 'time')}</span>}
              </span>
              <span className="muted figures">{shortMoment(time)}</span>
            </li>
          ))}
        </ul>
      )}
    </section>
  )
}
