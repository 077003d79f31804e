export const WORKFLOW_FOLDER = '.agents/workflows'
export const WORKFLOW_SUFFIX = '.flow.yaml'
export const NAME_HELP = 'A name has lower-case letters, digits and single hyphens, and is 64 characters at most.'

export function isWorkflowName(name: string): boolean {
  return name.length <= 64 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)
}

/** The name nearest to what someone typed: `Café orders` gives `cafe-orders`. */
export function toName(words: string): string {
  const plain = words
    .normalize('NFKD')
    .replace(/\p{M}|['’]/gu, '')
    .toLowerCase()
  return plain
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-/, '')
    .slice(0, 64)
    .replace(/-$/, '')
}

/** `base` if it is free, else the first free one of `base-2`, `base-3`, … */
export function unusedName(base: string, taken: ReadonlySet<string>, separator = '-'): string {
  let name = base
  for (let number = 2; taken.has(name); number += 1) name = `${base}${separator}${number}`
  return name
}
/** The starter workflow that needs no key, model or network. */
export const WELCOME_WORKFLOW = 'welcome'
