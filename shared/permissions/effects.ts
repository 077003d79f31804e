import { oneOf } from '../wording.ts'
import { matchesGlob } from './glob.ts'

export const EFFECT_KINDS = ['read', 'write', 'web', 'mcp', 'script', 'email'] as const
export type EffectKind = (typeof EFFECT_KINDS)[number]

/** Something that a step does to the world. A file's target is its path inside the workspace, with `/`. */
export type Effect = {
  kind: EffectKind
  target: string
  /** The path as it was given, where a symbolic link leads from it to `target`. */
  via?: string
  /** A hash of the script or the server's command. An approval holds only while it is the same. */
  version?: string
}

export const RULE_HELP = `needs a rule such as write(briefs/**), whose kind is ${oneOf(EFFECT_KINDS)}. A path in it starts from the workspace.`
const LONGEST_RULE = 1000

function isAboutFiles(kind: EffectKind): boolean {
  return kind === 'read' || kind === 'write'
}

export function formatEffect({ kind, target }: Effect): string {
  return `${kind}(${target})`
}

/** Reads `kind`, `kind(pattern)` and `kind:pattern`. */
export function parseRule(rule: string): { kind: EffectKind; pattern: string | undefined } | undefined {
  const [, name, inBrackets, afterColon] = /^(\w+) *(?:\((.+)\)|:(.+))?$/.exec(rule.trim()) ?? []
  const kind = EFFECT_KINDS.find((known) => known === name?.toLowerCase())
  const pattern = (inBrackets ?? afterColon)?.trim().replace(/^(["'])(.*)\1$/, '$2')
  if (!kind || pattern === '' || rule.length > LONGEST_RULE) return undefined
  // Such a rule could never match, and whoever wrote it to deny something would not find out.
  const isOutside = isAboutFiles(kind) && /^(\/|~\/|[a-z]:\/|\.\.(\/|$))/i.test(tidyPath(pattern ?? ''))
  return isOutside ? undefined : { kind, pattern }
}

/** A path as typed, with `/` between its parts and no needless `.` or `..`. */
export function tidyPath(path: string): string {
  const parts: string[] = []
  for (const part of path.split(/[/\\]/)) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop()
    else if (part !== '' && part !== '.') parts.push(part)
  }
  return `${/^[/\\]/.test(path) ? '/' : ''}${parts.join('/')}`
}

/** The first rule that covers an effect. Rules that hold something back ignore letter case, as most disks do. */
export function findRule(rules: readonly string[], effect: Effect, holdsBack = false): string | undefined {
  return rules.find((text) => {
    const rule = parseRule(text)
    if (rule?.kind !== effect.kind) return false
    if (rule.pattern === undefined) return true
    // `server:` is the listing of its tools, which leave to call any one of them covers.
    if (!holdsBack && rule.kind === 'mcp' && effect.target.endsWith(':') && rule.pattern.startsWith(effect.target))
      return true
    const glob = isAboutFiles(rule.kind) ? tidyPath(rule.pattern.replace(/[/\\]$/, '/**')) || '**' : rule.pattern
    const isCaseless = holdsBack || rule.kind === 'web' || rule.kind === 'email'
    const plain = (words: string): string => (isCaseless ? words.toLowerCase() : words).normalize()
    return matchesGlob(plain(glob), plain(effect.target))
  })
}
