import { Refusal } from '#shared/errors.ts'
import { type Effect, findRule, formatEffect } from '#shared/permissions/effects.ts'
import type { Rename } from '#shared/references.ts'
import { listSkills } from '../../connectors/scripts/skills.ts'
import { loadTrigger, triggerNames } from '../../workspace/trigger-files.ts'
import { loadWorkflow, workflowFile, workflowNames } from '../../workspace/workflow-files.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'

// A rule with a * in a skill's name cannot be rewritten, and one may be waiting for the new name. Neither may let a rename
// change what a script is allowed to do.

interface RuleList {
  where: string
  rules: readonly string[]
  holdsBack?: boolean
}

function ruleLists(workspace: string): RuleList[] {
  return [
    ...Object.entries(settingsOrDefaults().permissions).map(([verdict, rules]) => ({
      where: `"${verdict}" in Settings`,
      rules,
      holdsBack: verdict !== 'allow',
    })),
    ...triggerNames(workspace).map((name) => ({
      where: `the worker ${name}`,
      rules: loadTrigger(workspace, name).permissions,
    })),
    ...workflowNames(workspace).map((name) => {
      const loaded = loadWorkflow(workflowFile(workspace, name))
      return { where: `/${name}`, rules: 'fault' in loaded ? [] : (loaded.workflow.effects ?? []) }
    }),
  ]
}

/** Call this before a rename, and what it gives after. That refuses the rename if any rules now say otherwise. */
export function guardCoverage(workspace: string, { kind, from, to }: Rename): () => void {
  const scripts = kind === 'skills' ? (listSkills(workspace).find(({ name }) => name === from)?.scripts ?? []) : []
  const before = scripts.length > 0 ? ruleLists(workspace) : []
  return () => {
    const after = new Map(before.length > 0 ? ruleLists(workspace).map(({ where, rules }) => [where, rules]) : [])
    for (const { where, rules, holdsBack } of before) {
      for (const script of scripts) {
        const effect = (skill: string): Effect => ({ kind: 'script', target: `${skill}/${script}` })
        const was = findRule(rules, effect(from), holdsBack)
        const is = findRule(after.get(where) ?? [], effect(to), holdsBack)
        if (!was === !is) continue
        const change = was ? 'would no longer cover' : 'would begin to cover'
        throw new Refusal(
          `The rule ${was ?? is} of ${where} ${change} ${formatEffect(effect(to))}. Change that rule first, or choose another name.`,
        )
      }
    }
  }
}
