import { type ReactNode, useState } from 'react'
import type { CanvasStep } from '#shared/flow/canvas/model.ts'
import { INCOMING_LIST, WHOLE_ITEM } from '#shared/flow/edit/each-row.ts'
import { EACH_KEYS, NEW_GROUP } from '#shared/flow/edit/repeating.ts'
import { isSwitchedOff } from '#shared/flow/edit/switching.ts'
import { STEP_KEYS } from '#shared/flow/file/keys.ts'
import type { KeyPath } from '#shared/value.ts'
import { Switch } from '../../ui/choices.tsx'
import { WholeListNotice } from '../canvas/GroupOffer.tsx'
import { switchSelection } from '../canvas/operations.ts'
import { relink } from '../canvas/relink.ts'
import { StepRoutes } from '../routes/StepRoutes.tsx'
import { FirstList } from './FirstList.tsx'
import { GroupActions } from './GroupActions.tsx'
import { IdField } from './IdField.tsx'
import { KeptState } from './KeptState.tsx'
import { IncomingPayloads } from './LinkPayload.tsx'
import { Controls, Folded, OtherProblems, SettingControl } from './SettingControl.tsx'
import { StepLinks } from './StepLinks.tsx'

const GROUP_KEYS = {
  ...STEP_KEYS,
  for_each: {
    ...STEP_KEYS.for_each,
    help: 'The steps inside run once for each item of this list, and read it as item.',
  },
}

function ForEach({ step: { entry, isGroup }, path }: { step: CanvasStep; path: KeyPath }): ReactNode {
  const isUsed = EACH_KEYS.some((key) => entry[key] !== undefined)
  // It stays on while its list is being typed afresh.
  const [isTyping, setTyping] = useState(false)
  function turn(isOn: boolean): void {
    const values = isOn
      ? { for_each: INCOMING_LIST }
      : {
          input: entry.input === WHOLE_ITEM ? undefined : entry.input,
          ...(entry.keep === WHOLE_ITEM && entry.parent === undefined && { keep: undefined }),
          title: entry.title === NEW_GROUP.title ? undefined : entry.title,
        }
    const changes = { ...Object.fromEntries(EACH_KEYS.map((key) => [key, undefined])), ...values }
    relink(Object.entries(changes).map(([key, value]) => ({ type: 'set', path: [...path, key], value })))
    setTyping(false)
  }
  return (
    <section className="stack section">
      <Switch label="For each item of a list" checked={isUsed || isTyping} onChange={turn} />
      {(isUsed || isTyping) && (
        <div className="stack" onFocusCapture={() => setTyping(true)}>
          <Controls settings={isGroup ? GROUP_KEYS : STEP_KEYS} path={path} only={EACH_KEYS} />
        </div>
      )}
    </section>
  )
}

export function StepSettings({ step }: { step: CanvasStep }): ReactNode {
  const { definition } = step
  const path = ['nodes', step.index]
  const own = definition?.settings ?? {}
  const deadline = { ...STEP_KEYS.timeout, label: 'Deadline', help: 'With no answer by then, the step fails.' }
  const hasDeadline = definition?.output === 'answer'
  const failureKeys = ['retry', ...(hasDeadline ? [] : ['timeout']), 'limits', ...(step.isGroup ? [] : ['repeatable'])]
  return (
    <>
      <section className="stack section">
        <OtherProblems settings={{ ...STEP_KEYS, ...own }} path={path} />
        <SettingControl setting={{ ...STEP_KEYS.title, placeholder: step.id }} path={[...path, 'title']} />
        {!step.isGroup && <Controls settings={own} path={path} />}
        {definition?.mergesLinks && <FirstList step={step} />}
        <WholeListNotice concerns={({ to }) => to === step.key} />
        <IncomingPayloads step={step} />
        {hasDeadline && <SettingControl setting={deadline} path={[...path, 'timeout']} />}
        {Object.keys(own).length === 0 && definition?.gateway !== 'first' && (
          <p className="field-help">{definition?.description}</p>
        )}
      </section>
      {(!(definition?.gateway || definition?.claimsItems || definition?.mergesLinks) ||
        step.entry.for_each !== undefined) && <ForEach step={step} path={path} />}
      {step.isGroup && (
        <section className="stack section">
          <Controls settings={own} path={path} />
          <GroupActions isRepeated={step.entry.for_each !== undefined} />
        </section>
      )}
      {(definition?.claimsItems || definition?.remembers) && (
        <KeptState
          only={
            definition.claimsItems ? { part: 'items', name: step.id } : { part: 'values', name: `${step.entry.name}` }
          }
        />
      )}
      {step.entry.memory !== undefined && <KeptState only={{ part: 'conversations' }} />}
      <StepRoutes step={step} />
      <Folded title="Input and skipping" path={path} only={['input', 'skip_if']}>
        <Controls settings={STEP_KEYS} path={path} only={['input', 'skip_if']} />
        <Switch label="Switched off" checked={isSwitchedOff(step.entry.skip_if)} onChange={switchSelection} />
      </Folded>
      <Folded title="Failures and limits" path={path} only={failureKeys}>
        <Controls settings={STEP_KEYS} path={path} only={failureKeys} />
      </Folded>
      <Folded title="Id and links" path={path} only={['id']}>
        <IdField step={step} path={path} />
        <StepLinks step={step} />
      </Folded>
    </>
  )
}
