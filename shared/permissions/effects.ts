import { oneOf } from '../wording.ts'
import { matchesGlob } from './glob.ts'

export const EFFECT_KINDS = ['read', 'write', 'web', 'mcp', 'script', 'email', 'mailbox'] as const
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

const RULE_HELP = `needs a rule such as write(briefs/**), whose kind is ${oneOf(EFFECT_KINDS)}. A path in it starts from the workspace.`
const LONGEST_RULE = 1000

export function formatEffect({ kind, target }: Effect): string {
  return `${kind}(${target})`
}

/** All but reading a file or mail, reaching a host, and listing a server's tools. */
export function changesThings({ kind, target }: Effect): boolean {
  if (kind === 'mailbox') return !target.startsWith('read:')
  return kind !== 'read' && kind !== 'web' && !(kind === 'mcp' && target.endsWith(':'))
}

/** A script may be named with its extension. */
export function bareScript(name: string): string {
  return name.replace(/\.(sh|py|js|mjs|ts)$/, '')
}

function hostPattern(typed: string): string | undefined {
  const host = typed.replace(/^https?:\/\/|\.*(\/\**)?$/gi, '').replace(/^\[(.*)\]$/, '$1')
  if (/^$|\/|^[^:]*:[^:]*$|\]:/.test(host)) return undefined
  return /[^ -~]/.test(host) ? URL.parse(`http://${host}`)?.hostname : host
}

function scriptPattern(typed: string): string | undefined {
  // Targets have no extension, so `kit/*.py` would cover the shell scripts too.
  if (bareScript(typed) !== typed && /[*?][^/]*$/.test(typed)) return undefined
  return /\/|\*\*/.test(typed) ? bareScript(typed) : `${typed}/*`
}

function mailboxPattern(typed: string): string | undefined {
  if (/^(read|move)$/.test(typed)) return `${typed}:**`
  if (/^\*+$/.test(typed)) return '**'
  return /^(mark|draft|(read|move):.+)$/.test(typed) ? typed.replace(/: */, ':').replace(/:\*$/, ':**') : undefined
}

function pathPattern(typed: string): string | undefined {
  const glob = tidyPath(typed.replace(/[/\\]$/, '/**')) || '**'
  return /^(\/|~\/|[a-z]:\/|\.\.(\/|$))/i.test(glob) ? undefined : glob
}

/**
 * A pattern as it is typed, spelled as its kind's targets are. Undefined for one that could never match, since
 * whoever wrote it to deny something would not find out.
 */
const GLOBS: Record<EffectKind, (typed: string) => string | undefined> = {
  read: pathPattern,
  write: pathPattern,
  web: hostPattern,
  mcp: (typed) => (/[:*]/.test(typed) ? typed : `${typed}:*`),
  script: scriptPattern,
  mailbox: mailboxPattern,
  email: (typed) => (/.@|^[^@]*\*/.test(typed) ? typed : `*@${typed.replace('@', '')}`),
}

/** Reads `kind`, `kind(pattern)` and `kind:pattern`. */
export function parseRule(rule: string): { kind: EffectKind; pattern: string | undefined } | undefined {
  const [, name, inBrackets, afterColon] = /^(\w+) *(?:\((.+)\)|:(.+))?$/.exec(rule.trim()) ?? []
  const kind = EFFECT_KINDS.find((known) => known === name?.toLowerCase())
  const typed = (inBrackets ?? afterColon)?.trim().replace(/^(["'])(.*)\1$/, '$2')
  if (!kind || typed === '' || rule.length > LONGEST_RULE) return undefined
  const pattern = typed && GLOBS[kind](typed)
  return typed && !pattern ? undefined : { kind, pattern }
}

/** What is wrong with a rule that `parseRule` refuses, as the rest of a sentence about it. */
export function ruleHelp(rule: string): string {
  const [, host] = /^\s*web *[(:][\s"']*(?:https?:\/\/)?(\[[^\]]+\]|[^:/\s]+)(?::[\d*]|\/)/i.exec(rule) ?? []
  if (host) return `has a port or path, but a rule covers a whole host. Write web(${host}).`
  if (/^\s*script *[(:].*\.\w+["' )]*$/i.test(rule))
    return 'cannot pick scripts by their extension. Name one, as in script(images/resize), or all, as in script(images).'
  if (/^\s*mailbox *[(:]/i.test(rule))
    return 'needs one of mailbox(read:INBOX), mailbox(mark), mailbox(move:Archive) and mailbox(draft).'
  return RULE_HELP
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
    const isCaseless = holdsBack || ['web', 'email', 'mailbox'].includes(rule.kind)
    const plain = (words: string): string => (isCaseless ? words.toLowerCase() : words).normalize()
    return matchesGlob(plain(rule.pattern), plain(effect.target))
  })
}
