import { parse } from 'yaml'
import { messageOf, Refusal } from '#shared/errors.ts'

export function parsed<T>(read: () => T): T {
  try {
    return read()
  } catch (error) {
    const [reason = ''] = messageOf(error).split('\n')
    throw new Refusal(`It is not valid JSON or YAML: ${reason.replace(/[.:]$/, '')}. Mend it, or get it again.`)
  }
}

export const isJson = (text: string): boolean => /^\s*\{\s*"/.test(text)

/** Aliases that go round in a circle fail here too. */
export function asJson(text: string): string {
  const options = { merge: true, uniqueKeys: false, maxAliasCount: 10_000, logLevel: 'error' } as const
  return isJson(text) ? text : parsed(() => JSON.stringify(parse(text, options)))
}
