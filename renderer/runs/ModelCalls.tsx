import { Maximize2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { StepDetail } from '#shared/api.ts'
import { formatSpent } from '#shared/run/usage.ts'
import { grouped } from '#shared/wording.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { Cost } from './Cost.tsx'
import './model-calls.css'

type Call = StepDetail['calls'][number]

function ModelCall({ label, model, prompt, reply, usage }: Call): ReactNode {
  const { input, output, cached, estimated } = usage
  // A long turn's prompts come to megabytes, so each is drawn only once it is opened.
  const [isOpen, setOpen] = useState(false)
  const [isLarge, setLarge] = useState(false)
  const texts = (
    <>
      <h4 className="eyebrow">Prompt</h4>
      <Scrolling className="verbatim" aria-label="Prompt">
        {prompt}
      </Scrolling>
      <h4 className="eyebrow">Reply</h4>
      <Scrolling className="verbatim" aria-label="Reply">
        {reply}
      </Scrolling>
    </>
  )
  return (
    <details className="disclosure boxed model-call" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span className="grow one-line">{label}</span>
        <span className="muted figures">{formatSpent(usage)}</span>
      </summary>
      {isOpen && (
        <div className="field">
          <p className="field-help">
            {model} · {grouped(input)} in{cached > 0 && ` (${grouped(cached)} cached)`} · {grouped(output)} out
            {estimated && ' · estimated, since the provider gave no count'}
            {usage.cost_usd === null && (
              <>
                {' · '}
                <Cost usage={usage} models={() => [model]}>
                  cost unknown
                </Cost>
              </>
            )}
          </p>
          {texts}
          <Button icon={Maximize2} onClick={() => setLarge(true)}>
            Open large
          </Button>
          {isLarge && (
            <Dialog title={label} size="wide" onClose={() => setLarge(false)}>
              <div className="field model-call-large">{texts}</div>
            </Dialog>
          )}
        </div>
      )}
    </details>
  )
}

export function ModelCalls({ calls = [] }: { calls?: Call[] }): ReactNode {
  if (calls.length === 0) return null
  return (
    <section className="field" aria-label="Model calls">
      <h3 className="field-label">Model calls</h3>
      {calls.map((made, index) => (
        <ModelCall key={index} {...made} />
      ))}
    </section>
  )
}
