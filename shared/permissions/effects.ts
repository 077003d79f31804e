import picomatch from 'picomatch/posix.js'
import { oneOf } from '../wording.ts'

export const EFFECT_KINDS = ['read', 'write', 'web', 'mcp', 'script', 'email'] as const
export type EffectKind = (typeof EFFECT_KINDS)[number]

/** Something that a step does to the world. A file's target is its path inside the workspace, with `/`. */
export type Effect = {
  kind: EffectKind
  target: string
  /** The path as it was given, where a symbolic link leads from it to `target`. */
  via?: string
}

export const RULE_HELP = `needs a rule such as write(briefs/**), whose kind is ${oneOf(EFFECT_KINDS)}.`

export function formatEffect({ kind, target }: Effect): string {
  return `${kind}(${target})`
}

/** Reads `kind`, `kind(pattern)` and `kind:pattern`. */
export function parseRule(rule: string): { kind: EffectKind; pattern: string | undefined } | undefined {
  const [, name, inBrackets, afterColon] = /^(\w+) *(?:\((.+)\)|:(.+))?$/.exec(rule.trim()) ?? []
  const kind = EFFECT_KINDS.find((known) => known === name?.toLowerCase())
  const pattern = (inBrackets ?? afterColon)?.trim()
  return kind && pattern !== '' ? { kind, pattern } : undefined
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

/**
 * The first rule that covers an effect. Rules that hold something back should ignore letter case, as most disks do.
 * Only `*`, `**`, `?` and `{a,b}` are special, so `write(Q1 (final).md)` means that file.
 */
export function findRule(rules: readonly string[], effect: Effect, ignoreCase = false): string | undefined {
  return rules.find((text) => {
    const rule = parseRule(text)
    if (rule?.kind !== effect.kind) return false
    if (rule.pattern === undefined) return true
    const isFile = rule.kind === 'read' || rule.kind === 'write'
    const glob = isFile ? tidyPath(rule.pattern.replace(/[/\\]$/, '/**')) || '**' : rule.pattern
    const options = { dot: true, nocase: ignoreCase || rule.kind === 'web' || rule.kind === 'email' }
    return picomatch.isMatch(effect.target.normalize(), glob.normalize().replace(/[()[\]!+@|]/g, '\\$&'), options)
  })
}
