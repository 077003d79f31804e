import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import type { WorkspaceInfo } from '#shared/flow/check/workspace-info.ts'
import { withCalled } from '#shared/flow/graph/outline.ts'
import { findRule, formatEffect, parseRule } from '#shared/permissions/effects.ts'
import { TRIGGER_KEYS } from '#shared/triggers/file.ts'
import { own } from '#shared/value.ts'
import { ruleFault, Typed } from '../controls/controls.tsx'
import { AS_NUMBER } from '../controls/value-text.ts'
import { Button } from '../ui/Button.tsx'
import type { FieldDraft } from '../ui/typing.tsx'
import { WordList } from '../ui/WordList.tsx'
import type { TriggerDraft } from './draft.ts'

const MOST_OFFERED = 6

/** A rule for each thing that the workflow does and these rules do not cover. A template becomes a wildcard. */
function rulesWanted(workflow: string, rules: string[], info: WorkspaceInfo): string[] {
  const wanted = withCalled([workflow], info)
    .flatMap((name) => own(info.workflows, name)?.effects ?? [])
    .map(({ kind, target }) => ({ kind, target: target.replace(/\{\{.*?\}\}/gs, kind === 'write' ? '**' : '*') }))
    .filter((effect) => effect.kind !== 'read' && !findRule(rules, effect))
    .map(formatEffect)
  return [...new Set(wanted)].filter(parseRule).slice(0, MOST_OFFERED)
}

/** What a trigger's runs may do with nobody there, and how far they may go. */
export function PermissionFields({
  draft: { file, bind },
  info,
  keptRule,
}: {
  draft: TriggerDraft
  info: WorkspaceInfo
  keptRule: FieldDraft
}): ReactNode {
  const { value, set, problems } = bind('permissions')
  const rules = [value ?? []].flat().map(textOf)
  const { max_cost_usd: cost, timeout } = TRIGGER_KEYS.limits.parts ?? {}
  const offered = rulesWanted(file.workflow ?? '', rules, info)
  return (
    <>
      <WordList
        label={TRIGGER_KEYS.permissions.label}
        help="Anything else goes by the workflow’s permission mode, and may wait for you."
        placeholder="write(briefs/**)"
        words={rules}
        kept={keptRule}
        problems={problems}
        faultOf={ruleFault}
        onChange={(next) => set(next.length > 0 ? next : undefined)}
      />
      {offered.length > 0 && (
        <div className="row offered-rules">
          {offered.map((rule) => (
            <Button key={rule} icon={Plus} aria-label={`Allow ${rule}`} onClick={() => set([...rules, rule])}>
              <span className="mono one-line">{rule}</span>
            </Button>
          ))}
        </div>
      )}
      <div className="trigger-pair">
        {cost && <Typed wording={cost} binding={bind('limits', 'max_cost_usd')} codec={AS_NUMBER} />}
        {timeout && <Typed wording={timeout} binding={bind('limits', 'timeout')} />}
      </div>
    </>
  )
}
