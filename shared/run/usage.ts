/** Tokens, and dollars. The cost is null if any call's price is not known. `cached` is a part of `input`. */
export type Usage = { input: number; output: number; cached: number; cost_usd: number | null }

export const NO_USAGE: Usage = Object.freeze({ input: 0, output: 0, cached: 0, cost_usd: 0 })

/** Sums are rounded far below a cent, so that 0.1 and 0.2 do not pass a limit of 0.3. */
export function addDollars(a: number, b: number): number {
  return Math.round((a + b) * 1e12) / 1e12
}

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cached: a.cached + b.cached,
    cost_usd: a.cost_usd === null || b.cost_usd === null ? null : addDollars(a.cost_usd, b.cost_usd),
  }
}
