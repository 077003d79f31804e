import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import { findRule, parseRule } from '#shared/permissions/effects.ts'
import { TRIGGER_KEYS } from '#shared/triggers/file.ts'
import type { WantedRule } from '#shared/triggers/needs.ts'
import { ruleFault, Typed } from '../controls/controls.tsx'
import { AS_NUMBER } from '../controls/value-text.ts'
import { Button } from '../ui/Button.tsx'
import type { FieldDraft } from '../ui/typing.tsx'
import { WordList } from '../ui/WordList.tsx'
import type { TriggerDraft } from './draft.ts'

const MOST_OFFERED = 6

function isCovered(rule: string, rules: readonly string[]): boolean {
  const { kind, pattern: target = '' } = parseRule(rule) ?? {}
  return rules.includes(rule) || (kind !== undefined && findRule(rules, { kind, target }) !== undefined)
}

/** What a trigger's runs may do with nobody there, and how far they may go. */
export function PermissionFields({
  draft: { bind },
  wanted,
  keptRule,
}: {
  draft: TriggerDraft
  wanted: readonly WantedRule[]
  keptRule: FieldDraft
}): ReactNode {
  const { value, set, problems } = bind('permissions')
  const rules = [value ?? []].flat().map(textOf)
  const { max_cost_usd: cost, timeout } = TRIGGER_KEYS.limits.parts ?? {}
  const offered = wanted.flatMap(({ rule }) => (isCovered(rule, rules) ? [] : rule)).slice(0, MOST_OFFERED)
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
