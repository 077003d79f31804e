import { type Effect, findRule, formatEffect } from './effects.ts'
import type { Mode } from './modes.ts'

export type Rules = { allow: string[]; ask: string[]; deny: string[] }

export interface Policy {
  mode: Mode
  /** The user's settings and the run's own rules, together. */
  rules: Rules
  /** Whether this very effect was approved with "always" in this workspace. */
  remembered: boolean
}

/** `canRemember` is false where a remembered approval would not stop the question from coming again. */
export type Decision =
  | { verdict: 'allow' }
  | { verdict: 'ask'; reason: string; canRemember: boolean }
  | { verdict: 'refuse'; reason: string }

/** A write here could change what git or a workflow runs next. */
const GUARDED_PATH = /(^|\/)\.git(\/|$)|^\.agents(\/|$)|^\.mcp\.json$/i

export function isGuardedWrite({ kind, target, via = target }: Effect): boolean {
  return kind === 'write' && [target, via].some((path) => GUARDED_PATH.test(path))
}

export function decide(effect: Effect, { mode, rules, remembered }: Policy): Decision {
  const ask = (reason: string, canRemember: boolean): Decision => {
    if (mode !== 'dont-ask') return { verdict: 'ask', reason, canRemember }
    const remedy = canRemember
      ? ` Add ${formatEffect(effect)} to the allow rules in Settings, or choose another mode.`
      : ''
    return { verdict: 'refuse', reason: `${reason} The mode dont-ask refuses what would need asking.${remedy}` }
  }

  const targets = [effect.target, effect.via ?? effect.target]
  const holdingBack = (list: string[]): string | undefined =>
    targets.map((target) => findRule(list, { ...effect, target }, true)).find(Boolean)

  const denying = holdingBack(rules.deny)
  if (denying) return { verdict: 'refuse', reason: `The rule ${denying} denies it.` }

  const asking = holdingBack(rules.ask)
  if (asking) return ask(`The rule ${asking} asks about it every time.`, false)
  if (isGuardedWrite(effect)) {
    return ask('A write under .git or .agents, or to .mcp.json, needs a yes every time.', false)
  }

  if (effect.kind === 'read' || remembered || findRule(rules.allow, effect)) return { verdict: 'allow' }
  if (mode === 'bypass' || (mode === 'accept-edits' && effect.kind === 'write')) return { verdict: 'allow' }
  return ask('No rule allows it.', true)
}

/** Auto's reviewer decides only what is left to the mode, and never starts a program. */
export function isReviewable({ kind }: Effect, mode: Mode, decision: Decision): boolean {
  return mode === 'auto' && decision.verdict === 'ask' && decision.canRemember && kind !== 'script' && kind !== 'mcp'
}
