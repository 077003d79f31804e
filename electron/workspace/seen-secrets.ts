// The secrets that this process has handled, so that the log can be kept free of them.

/** Tokens are renewed for as long as the app is up. */
const MOST_REMEMBERED = 500
const SECRET_VARIABLE = /^STEPWELL_SECRET_|_(KEY|TOKEN|SECRET|PASSWORD)$/i

const seen = new Set<string>()

export function noteSecret(value: string): void {
  seen.delete(value)
  seen.add(value)
  if (seen.size > MOST_REMEMBERED) seen.delete(seen.values().next().value ?? '')
}

export function seenSecrets(): string[] {
  const variables = Object.entries(process.env).filter(([name]) => SECRET_VARIABLE.test(name))
  return [...seen, ...variables.map(([, value = '']) => value)]
}
