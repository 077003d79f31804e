import { formatCost } from '../wording.ts'

/** Tokens, and dollars. `cached` is a part of `input`. */
export type Usage = {
  input: number
  output: number
  cached: number
  /** Null if any call's price is not known. */
  cost_usd: number | null
  /** Set then to what the other calls cost, if they cost anything. */
  cost_at_least_usd?: number
  /** Set if a provider gave no token count, so that some of this is worked out from the length of the text. */
  estimated?: true
}

export const NO_USAGE: Usage = Object.freeze({ input: 0, output: 0, cached: 0, cost_usd: 0 })

/** Sums are rounded far below a cent, so that 0.1 and 0.2 do not pass a limit of 0.3. */
export function addDollars(a: number, b: number): number {
  return Math.round((a + b) * 1e12) / 1e12
}

export const UNKNOWN_USAGE: Usage = Object.freeze({ ...NO_USAGE, cost_usd: null })

export function knownCost({ cost_usd, cost_at_least_usd = 0 }: Usage): number {
  return cost_usd ?? cost_at_least_usd
}

export function addUsage(a: Usage, b: Usage): Usage {
  const tokens = {
    input: a.input + b.input,
    output: a.output + b.output,
    cached: a.cached + b.cached,
    ...((a.estimated || b.estimated) && { estimated: true as const }),
  }
  const dollars = addDollars(knownCost(a), knownCost(b))
  if (a.cost_usd !== null && b.cost_usd !== null) return { ...tokens, cost_usd: dollars }
  return { ...tokens, cost_usd: null, ...(dollars > 0 && { cost_at_least_usd: dollars }) }
}

/** How a cost that is not exact is written. */
interface CostWording {
  about: string
  atLeast(cost: string): string
  unknown: string
}

const IN_WORDS: CostWording = { about: 'about ', atLeast: (cost) => `at least ${cost}`, unknown: formatCost(null) }

/** `$0.05`, `about $0.05`, `at least $0.05` or `unknown`. One call that was cut off does not hide what the others cost. */
export function formatSpent({ cost_usd, cost_at_least_usd = 0, estimated }: Usage, wording = IN_WORDS): string {
  const about = (dollars: number): string => `${estimated && dollars ? wording.about : ''}${formatCost(dollars)}`
  if (cost_at_least_usd >= 0.0001) return wording.atLeast(about(cost_at_least_usd))
  return cost_usd === null ? wording.unknown : about(cost_usd)
}
