import type { ReactNode } from 'react'
import type { Usage } from '#shared/run/usage.ts'
import { showSettings } from '../settings/sections.ts'

interface CostProps {
  usage: Usage
  /** Those whose prices may be missing. */
  models?(): string[]
  children: ReactNode
}

/** A cost that is not known leads to where prices are set. */
export function Cost({ usage, models, children }: CostProps): ReactNode {
  if (usage.cost_usd !== null) return children
  return (
    <button
      type="button"
      className="link-button"
      title="Set prices in Settings"
      onClick={() => showSettings('Prices', models?.())}
    >
      {children}
    </button>
  )
}
