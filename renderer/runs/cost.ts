import type { Part } from '#shared/run/state.ts'
import { formatCost } from '#shared/wording.ts'

/** One call that was cut off, as at a cost limit, does not hide what the others are known to have cost. */
export function costText({ usage, dollars }: Pick<Part, 'usage' | 'dollars'>, ifUnknown = 'cost unknown'): string {
  if (usage.cost_usd !== null) return formatCost(usage.cost_usd)
  return dollars >= 0.0001 ? `${formatCost(dollars)}+` : ifUnknown
}
