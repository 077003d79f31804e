import { expect, test } from 'vitest'
import { formatSpent, NO_USAGE } from '#shared/run/usage.ts'
import { costText } from './cost.ts'

test.each([
  [{ cost_usd: 0.05 }, '$0.05', '$0.05'],
  [{ cost_usd: 0.05, estimated: true }, 'about $0.05', '~$0.05'],
  [{ cost_usd: 0, estimated: true }, '$0', '$0'],
  [{ cost_usd: null, cost_at_least_usd: 0.05 }, 'at least $0.05', '$0.05+'],
  [{ cost_usd: null, cost_at_least_usd: 0.05, estimated: true }, 'at least about $0.05', '~$0.05+'],
  [{ cost_usd: null }, 'unknown', 'cost unknown'],
])('%j is %s, and on a card %s', (cost, long, short) => {
  const usage = { ...NO_USAGE, ...cost }
  expect([formatSpent(usage), costText({ usage })]).toEqual([long, short])
})
