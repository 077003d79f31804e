import type { ReactNode } from 'react'
import type { ProvenModel } from '#shared/api.ts'
import { grouped } from '#shared/wording.ts'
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
export function Proof(props: ProvenModel & { inUse: string | undefined; isEmbedding?: boolean }): ReactNode {
  const { model, ms, inUse, isEmbedding } = props
  const [setting, role] = isEmbedding ? ['embedding_model', 'embedding model'] : ['model', 'model']
  return (
    <div className="row" role="status">
      <StatusGlyph status="done" />
      <span className="grow">
        <code>{model}</code> answered in {grouped(ms)} ms{model === inUse && `, and is your ${role} now`}.
      </span>
      {model !== inUse && (
        <Button aria-label={`Use ${model}`} onClick={() => changeSetting([setting], model)}>
          {isEmbedding ? 'Use it for searches' : 'Use it'}
        </Button>
      )}
    </div>
  )
}
