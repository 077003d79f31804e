import type { ReactNode } from 'react'
import { WORKFLOW_KEYS } from '#shared/flow/file/keys.ts'
import { stepTypeOf } from '#shared/flow/file/workflow.ts'
import { limitMode } from '#shared/permissions/modes.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { mayUseTools } from '#shared/steps/traits.ts'
import { isObject, type Json } from '#shared/value.ts'
import { useBinding } from '../../controls/binding.ts'
import { useCall } from '../../core/api.ts'
import { useEditor } from '../../core/editor-store.ts'
import { useWorkspace } from '../../core/location.ts'
import { showSettings } from '../../settings/sections.ts'
import { ScheduleSection } from '../../triggers/ScheduleSection.tsx'
import { Button } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Chips } from '../../ui/WordList.tsx'
import { KeptState } from './KeptState.tsx'
import { Controls, Folded, OtherProblems } from './SettingControl.tsx'

const FOLDED = {
  'Result and limits': ['result', 'limits', 'concurrency', 'on_error'],
  'Approval and bounds': ['requires_approval', 'effects'],
}

function hasToolsIn(step: Json): boolean {
  if (!isObject(step)) return false
  const type = stepTypeOf(step)
  return type !== undefined && mayUseTools(stepDefinitions[type], step.tools)
}

function ModeLimit(): ReactNode {
  const limit = useCall('settings.read', { workspace: useWorkspace() }, 'settings').data?.here?.mode
  const wanted = WORKFLOW_KEYS.mode.schema.safeParse(useBinding(['mode']).value).data ?? 'auto'
  const { mode, reason } = limitMode(wanted, limit ?? wanted)
  return (
    mode !== wanted && (
      <Notice action={<Button onClick={() => showSettings('Permissions')}>Open Settings</Button>}>{reason}</Notice>
    )
  )
}

export function WorkflowSettings(): ReactNode {
  const effects = useEditor((editor) => editor.effects)
  const { value: steps } = useBinding(['nodes'])
  const hasTools = Array.isArray(steps) && steps.some(hasToolsIn)
  return (
    <>
      <section className="stack section">
        <OtherProblems settings={WORKFLOW_KEYS} path={[]} />
        <Controls settings={WORKFLOW_KEYS} path={[]} only={['title', 'description', 'category']} />
      </section>
      <section className="stack section">
        <Controls settings={WORKFLOW_KEYS} path={[]} only={['inputs', 'subject']} />
      </section>
      <section className="stack section">
        <Controls settings={WORKFLOW_KEYS} path={[]} only={['mode']} />
        <ModeLimit />
        <section className="field" aria-label="What it can do">
          <h3 className="field-label">What it can do</h3>
          <Chips words={effects.map((effect) => (effect.includes('(') ? effect : `${effect}(…)`))} />
          {hasTools && (
            <p className="field-help">Its agents may use their tools on files and the web, as the mode allows.</p>
          )}
          {effects.length === 0 && !hasTools && <p className="field-help">It touches no file and reaches nothing.</p>}
          {effects.some((effect) => !effect.includes('(')) && (
            <p className="field-help">… stands for what a template gives in the run.</p>
          )}
        </section>
      </section>
      <ScheduleSection />
      <KeptState />
      {Object.entries(FOLDED).map(([title, keys]) => (
        <Folded key={title} title={title} path={[]} only={keys}>
          <Controls settings={WORKFLOW_KEYS} path={[]} only={keys} />
        </Folded>
      ))}
    </>
  )
}
