import { type ReactNode, useState } from 'react'
import { type CanvasLink, textOf } from '#shared/flow/canvas/model.ts'
import type { Edit } from '#shared/flow/edit/edits.ts'
import { LINK_KEYS } from '#shared/flow/file/keys.ts'
import { useBinding } from '../../controls/binding.ts'
import { currentData, currentModel } from '../../core/editor-model.ts'
import { edit, useEditor } from '../../core/editor-store.ts'
import { useFieldDraft } from '../../core/field-drafts.ts'
import { useSelectedRun } from '../../core/selected-run.ts'
import { Select } from '../../ui/choices.tsx'
import { Field } from '../../ui/Field.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { WholeListNotice } from '../canvas/GroupOffer.tsx'
import { buttonChoices, keepingRejectOut } from './button-choices.ts'
import { LinkPayload } from './LinkPayload.tsx'
import { Controls, Folded, OtherProblems } from './SettingControl.tsx'

const KINDS = [
  { value: 'always', label: 'Always', help: 'Whenever the step before is done.' },
  { value: 'when', label: 'When a condition holds' },
  { value: 'if', label: 'When a model says yes' },
  { value: 'default', label: 'Otherwise', help: 'When no other link’s condition held.' },
  {
    value: 'error',
    label: 'On error',
    help: 'When the step fails. The next step gets the error, and the run goes on.',
  },
] as const
const LAST_RESORT = 'One way takes a single link, and this one only if no other is taken.'
type Kind = (typeof KINDS)[number]['value']
const CONDITIONS = ['when', 'if', 'default', 'error'] as const

export function LinkSettings({ link }: { link: CanvasLink }): ReactNode {
  const { key, index, entry, from } = link
  const path = ['edges', index]
  const verdict = useSelectedRun(({ marks }) => marks.links.get(key))
  // A condition is in the file only once something is typed.
  const [awaited, setAwaited] = useState<Kind>('always')
  const kind = CONDITIONS.find((condition) => entry[condition]) ?? awaited
  // An expression or a question has a field of its own for its problems.
  const unshown = CONDITIONS.filter((condition) => condition !== kind || kind === 'default' || kind === 'error')
  const problems = useBinding(path).problems.filter((problem) =>
    unshown.some((key) => key === problem.path[path.length]),
  )

  // What was typed for one kind is kept while another is looked at, as with the arrow keys.
  const left = { when: useFieldDraft([...path, 'left', 'when']), if: useFieldDraft([...path, 'left', 'if']) }

  const { choices: buttons, plainLabel, ending } = buttonChoices(useEditor(currentData), link)
  // A condition that is being filled in keeps its field, even when it comes to be a button's.
  const pressed = awaited === 'when' ? undefined : buttons.find(({ value }) => value === textOf(entry.when))

  function choose(chosen: string): void {
    const known = KINDS.find(({ value }) => value === chosen)?.value
    const next = known ?? 'when'
    const isTyped = known === 'when' || known === 'if'
    if (!pressed && (kind === 'when' || kind === 'if')) left[kind].keep(textOf(entry[kind]) || undefined)
    const typed = isTyped ? (left[known].text ?? (known === 'when' ? pressed?.value : undefined)) : true
    const value = known ? typed : chosen
    if (isTyped) left[known].keep(undefined)
    const changes = CONDITIONS.map(
      (condition): Edit => ({ type: 'set', path: [...path, condition], value: condition === next ? value : undefined }),
    )
    edit(ending !== undefined && !known ? [...changes, ...keepingRejectOut(currentData(), link)] : changes)
    setAwaited(isTyped ? next : 'always')
  }

  const choice = KINDS.find(({ value }) => value === kind)
  const isLastResort = kind === 'always' && currentModel().byKey.get(from)?.definition?.gateway === 'first'
  const isAfterYes = kind === 'always' && ending !== undefined
  const help = isLastResort ? LAST_RESORT : !isAfterYes && choice && 'help' in choice && choice.help
  const choices = [{ ...KINDS[0], label: plainLabel ?? KINDS[0].label }, ...buttons, ...KINDS.slice(1)]
  return (
    <>
      <section className="stack section">
        <OtherProblems settings={LINK_KEYS} path={path} />
        {verdict && <Notice>{`${verdict.taken ? 'Taken' : 'Not taken'} in this run. ${verdict.why}`}</Notice>}
        <Field label="Take this link" help={help} problems={problems}>
          {(labelling) => (
            <Select<string> {...labelling} value={pressed?.value ?? kind} choices={choices} onChange={choose} />
          )}
        </Field>
        {ending !== undefined && kind !== 'error' && (
          <Notice>{`“${ending}” ends the workflow as rejected, since nothing later reads which button was pressed.`}</Notice>
        )}
        {kind === 'always' && ending === undefined && buttons.length > 1 && (
          <Notice tone="warning">This link is taken whichever button is pressed.</Notice>
        )}
        {!pressed && (kind === 'when' || kind === 'if') && (
          <div onFocusCapture={() => setAwaited(kind)}>
            <Controls settings={LINK_KEYS} path={path} only={[kind]} />
          </div>
        )}
        {kind !== 'always' && !entry[kind] && (
          <Notice tone="warning">Until this is filled in, the link is always taken.</Notice>
        )}
        <WholeListNotice concerns={(other) => other.key === key} />
        <LinkPayload links={[link]} />
        <Controls settings={LINK_KEYS} path={path} only={['label']} />
      </section>
      <Folded title="Loop" path={path} only={['loop']}>
        <Controls settings={LINK_KEYS} path={path} only={['loop']} />
      </Folded>
    </>
  )
}
