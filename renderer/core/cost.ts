import type { Spent } from '#shared/api/overview.ts'
import { formatSpent, NO_USAGE, type Usage } from '#shared/run/usage.ts'

/** For a card or a narrow column, where `at least $0.05` is `$0.05+`, and `about $0.05` is `~$0.05`. */
export function costText({ usage }: { usage: Usage }, ifUnknown = 'cost unknown'): string {
  return formatSpent(usage, { about: '~', atLeast: (cost) => `${cost}+`, unknown: ifUnknown })
}

/** As `costText`, of a sum. */
export function spentText({ dollars, unpriced }: Spent): string {
  const usage = {
    ...NO_USAGE,
    cost_usd: unpriced > 0 ? null : dollars,
    ...(unpriced > 0 && { cost_at_least_usd: dollars }),
  }
  return costText({ usage }, 'unknown')
}
