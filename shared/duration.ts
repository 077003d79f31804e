const UNITS = [
  { short: 'w', ms: 604_800_000, names: /^(w|weeks?)$/ },
  { short: 'd', ms: 86_400_000, names: /^(d|days?)$/ },
  { short: 'h', ms: 3_600_000, names: /^(h|hrs?|hours?)$/ },
  { short: 'min', ms: 60_000, names: /^(m|mins?|minutes?)$/ },
  { short: 's', ms: 1000, names: /^(s|secs?|seconds?)$/ },
  { short: 'ms', ms: 1, names: /^(ms|milliseconds?)$/ },
]
const LONGEST = 100 * 366 * 86_400_000

export const DURATION_HELP = 'needs a duration with its unit, such as 250ms, 90s, 1h30m or 2 days.'

/** Milliseconds, or undefined for anything that is not numbers with units. */
export function parseDuration(text: string): number | undefined {
  const words = text.trim().toLowerCase()
  let [total, read] = [0, 0]
  for (const [part, amount, name = ''] of words.matchAll(/(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)(?:,?\s+(?:and\s+)?)?/gy)) {
    const unit = UNITS.find(({ names }) => names.test(name))
    if (!unit) return undefined
    total += Number(amount) * unit.ms
    read += part.length
  }
  return read > 0 && read === words.length && total <= LONGEST ? Math.round(total) : undefined
}

/** `40 ms`, `4.1 s`, `2 min 5 s`, `3 d 4 h`. */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))} s`
  let left = Math.round(ms / 1000) * 1000
  const parts = UNITS.slice(1, -1).map((unit) => {
    const amount = Math.floor(left / unit.ms)
    left -= amount * unit.ms
    return amount > 0 ? `${amount} ${unit.short}` : ''
  })
  const largest = parts.findIndex(Boolean)
  return parts
    .slice(largest, largest + 2)
    .join(' ')
    .trim()
}
