import type { ReactNode } from 'react'
import type { ProvenModel } from '#shared/api.ts'
import { Button } from '../ui/Button.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { changeSetting } from './change.ts'

export function Working({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="row" role="status">
      <StatusGlyph status="running" />
      {children}
    </div>
  )
}

/** A model that has just answered. It takes the place of the one in use only if the person says so. */
export function Proof({ model, ms, inUse }: ProvenModel & { inUse: string | undefined }): ReactNode {
  return (
    <div className="row" role="status">
      <StatusGlyph status="done" />
      <span className="grow">
        <code>{model}</code> answered in {ms.toLocaleString('en')} ms{model === inUse && ', and is your model now'}.
      </span>
      {model !== inUse && (
        <Button aria-label={`Use ${model}`} onClick={() => changeSetting(['model'], model)}>
          Use it
        </Button>
      )}
    </div>
  )
}
