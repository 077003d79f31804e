import { findRule } from '#shared/permissions/effects.ts'
import type { WorkspaceFile } from '../workspace/paths.ts'

/** The first of these rules that holds a read back, by the file's real path or by the link that led to it. */
export function ruleAgainst(rules: readonly string[], { target, via = target }: WorkspaceFile): string | undefined {
  return findRule(rules, { kind: 'read', target }, true) ?? findRule(rules, { kind: 'read', target: via }, true)
}
