import { type ReactNode, useMemo, useState } from 'react'
import { bodyOf, withBody, withFrontValue } from '#shared/agents/editing.ts'
import { takesFiles } from '#shared/files/inputs.ts'
import { EMPTY_WORKSPACE, type WorkspaceInfo } from '#shared/flow/check/workspace-info.ts'
import { toName, unusedName } from '#shared/flow/file/name.ts'
import type { Workflow } from '#shared/flow/file/workflow.ts'
import { parseRule } from '#shared/permissions/effects.ts'
import type { TriggerForm } from '#shared/triggers/definition.ts'
import { problemLine, triggerPath } from '#shared/triggers/file.ts'
import { rulesProposed, rulesWanted } from '#shared/triggers/needs.ts'
import { isChosenByTrue, TRIGGER_KINDS, type TriggerKind, triggerDefinitions } from '#shared/triggers/registry.ts'
import { isSame, own } from '#shared/value.ts'
import { call, useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { loadSamples } from '../core/samples.ts'
import { Button } from '../ui/Button.tsx'
import { Segments, Select, Switch } from '../ui/choices.tsx'
import { Field, Problems } from '../ui/Field.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { toastError } from '../ui/toasts.tsx'
import { type ListedTrigger, refreshTriggers, removeTrigger, switchTrigger } from './actions.ts'
import { BotFields } from './BotFields.tsx'
import { useSavedWorkflow, workflowIn } from './chosen-workflow.ts'
import { type FormProps, triggerDraft } from './draft.ts'
import { FailureFields } from './FailureFields.tsx'
import { FormPageFields, WebhookFields } from './HookFields.tsx'
import { KeyFields } from './KeyFields.tsx'
import { LackingInputs, lackingInputs } from './LackingInputs.tsx'
import { PermissionFields } from './PermissionFields.tsx'
import { ScheduleFields } from './ScheduleFields.tsx'
import { typedInputs } from './typed-inputs.tsx'
import { useUnsavedTrigger } from './unsaved.ts'

const KINDS = TRIGGER_KINDS.map((value) => ({ value, label: triggerDefinitions[value].label }))
const FORMS: Record<TriggerForm, (props: FormProps) => ReactNode> = {
  keys: KeyFields,
  workflows: FailureFields,
  bot: BotFields,
  times: ScheduleFields,
  address: WebhookFields,
  page: FormPageFields,
}
const PANES = [
  { value: 'form', label: 'Form' },
  { value: 'text', label: 'Markdown' },
] as const

const keysOf = (kind: TriggerKind): string[] => Object.keys(triggerDefinitions[kind].keys)

/** The open workflow, with its unsaved edits, and the kind of trigger that the dialog is about. */
export interface Within {
  name: string
  workflow: Workflow
  info: WorkspaceInfo
  kind: TriggerKind
  save(): Promise<void>
}

function withRules(text: string, rules: string[]): string {
  return withFrontValue(text, ['permissions'], rules.length > 0 ? rules : undefined)
}

function newText(within: Within | undefined): string {
  const text = withFrontValue('', ['workflow'], within?.name)
  if (!within) return text
  const { kind, workflow, info } = within
  return withRules(isChosenByTrue(kind) ? withFrontValue(text, [kind], true) : text, rulesProposed(workflow, info))
}

interface TriggerDialogProps {
  /** Left out for a new one. */
  trigger?: ListedTrigger
  taken: readonly string[]
  /** Set where it is opened from a workflow. */
  within?: Within
  onClose(): void
}

export function TriggerDialog({ trigger, taken, within, onClose }: TriggerDialogProps): ReactNode {
  const workspace = useWorkspace()
  const info = useCall('workflows.info', { workspace }).data ?? EMPTY_WORKSPACE
  const queue = useCall('cluster.queue', { workspace }).data
  const base = useMemo(() => trigger?.text ?? newText(within), [trigger, within])
  const subject = trigger?.name ?? (within ? `/${within.name} ${within.kind}` : '/')
  const unsaved = useUnsavedTrigger(`${workspace}\n${subject}`, base)
  const { typing, change } = unsaved
  const { text } = typing
  const setText = (next: string): void => change({ text: next })
  const [isResumed, setResumed] = useState(unsaved.isChanged)
  const [showsProblems, setShowsProblems] = useState(trigger !== undefined && trigger.problems.length > 0)
  const draft = triggerDraft(text, setText, showsProblems)
  const { file, given, bind } = draft
  const [chosenKind, setKind] = useState(within?.kind ?? TRIGGER_KINDS[0])
  const kind = TRIGGER_KINDS.find((known) => given?.[known]) ?? chosenKind
  const { form, input, asksForInputs, missing = '' } = triggerDefinitions[kind]
  const Form = FORMS[form]
  const [pane, setPane] = useState<'form' | 'text'>('form')
  // The form cannot change front matter that does not parse. Mending that must not take the field away.
  if (pane === 'form' && !given) setPane('text')

  const usualName = unusedName(toName(`${file.workflow?.slice(0, 50) ?? ''} ${kind}`), new Set(taken))
  const name = trigger?.name ?? (toName(typing.name) || usualName)
  const [switchesOn, setSwitchesOn] = useState(true)
  const saved = useSavedWorkflow(within ? undefined : file.workflow)
  const started = within?.workflow ?? saved
  const fields = asksForInputs ? undefined : started && (started.inputs ?? [])
  const inputs = typedInputs(
    (fields ?? []).filter((field) => !takesFiles(field)),
    file.inputs,
    unsaved,
    showsProblems,
  )

  const values = { ...file.inputs, ...inputs.values }
  const wanted = started ? rulesWanted(started, within?.info ?? info, values) : []

  function chooseKind(next: TriggerKind): void {
    const kept = { ...typing.setAside, ...given, ...(isChosenByTrue(next) && { [next]: true }) }
    const keys = TRIGGER_KINDS.flatMap(keysOf)
    setText(
      keys.reduce(
        (sofar, key) => withFrontValue(sofar, [key], keysOf(next).includes(key) ? own(kept, key) : undefined),
        text,
      ),
    )
    change({ setAside: kept })
    setKind(next)
  }

  /** The proposed rules follow the workflow, until the person has changed them. */
  async function chooseWorkflow(next: string): Promise<void> {
    const chosen = withFrontValue(text, ['workflow'], next || undefined)
    const isAsProposed = !trigger && isSame(file.permissions, started ? rulesProposed(started, info) : [])
    const read = isAsProposed && next ? await call('workflows.read', { workspace, name: next }) : undefined
    const workflow = workflowIn(read?.text)
    setText(isAsProposed ? withRules(chosen, workflow ? rulesProposed(workflow, info) : []) : chosen)
  }

  /** Each runner has a time zone of its own, so a schedule takes this machine's along. */
  function putOnCluster(isOn: boolean): void {
    const moved = withFrontValue(text, ['on'], isOn ? 'cluster' : undefined)
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
    setText(isOn && form === 'times' && !file.zone ? withFrontValue(moved, ['timezone'], timeZone) : moved)
  }

  function withInputs(): string {
    if (pane === 'text' || !fields || isSame(inputs.values, file.inputs)) return text
    return withFrontValue(text, ['inputs'], Object.keys(inputs.values).length > 0 ? inputs.values : undefined)
  }

  async function submit(): Promise<boolean> {
    setShowsProblems(true)
    // A rule that is still in its field counts too.
    const rule = pane === 'form' ? typing.rule.trim() : ''
    if (file.problems.length > 0 || (pane === 'form' && !inputs.areSound) || (rule && !parseRule(rule))) return false
    if (pane === 'form' && lackingInputs(started, kind, values).length > 0) return false
    const rules = [...new Set([given?.permissions ?? [], rule].flat())]
    const whole = rule ? withFrontValue(withInputs(), ['permissions'], rules) : withInputs()
    await within?.save()
    await call('triggers.save', { workspace, name, text: whole, base: trigger?.text ?? null })
    if (!trigger && switchesOn) await switchTrigger(name, true).catch(toastError)
    unsaved.discard()
    refreshTriggers()
    // The next step that is added goes by what the worker brings.
    await loadSamples()
    return true
  }

  const keptRule = { text: typing.rule || undefined, keep: (rule = '') => change({ rule }) }

  function discard(): void {
    unsaved.discard()
    setResumed(false)
  }

  const atFields = ['workflow', ...keysOf(kind), 'permissions']
  const elsewhere = file.problems
    .filter(
      ({ key = '', part = '' }) =>
        pane === 'text' ||
        !(atFields.includes(key) || (key === 'limits' && ['timeout', 'max_cost_usd'].includes(part))),
    )
    .map((problem) => ({
      message: pane === 'text' ? problemLine(problem) : problem.key ? problem.message : missing,
    }))
  const workflow = bind('workflow')
  const workflows = ['', ...Object.keys(info.workflows)].map((value) => ({
    value,
    label: value ? `/${value}` : 'Choose…',
  }))
  const { label } = triggerDefinitions[kind]
  const remove = (listed: ListedTrigger): Promise<void> => removeTrigger(listed).then(onClose)

  return (
    <FormDialog
      title={
        within
          ? `Started by ${label.charAt(0).toLowerCase()}${label.slice(1)}`
          : trigger
            ? `Change ${name}`
            : 'Add a worker'
      }
      size="medium"
      action={trigger ? 'Save' : 'Add'}
      otherAction={within && trigger && <Button onClick={() => remove(trigger)}>Remove</Button>}
      onSubmit={submit}
      onClose={onClose}
    >
      {isResumed && (
        <Notice tone={typing.base === base ? 'info' : 'warning'} action={<Button onClick={discard}>Discard it</Button>}>
          What you typed earlier is still here.
          {typing.base !== base && ' The file has changed since, and saving replaces it.'}
        </Notice>
      )}
      {trigger?.notice && within && <Notice tone="warning">Switched off. {trigger.notice}</Notice>}
      {!within && (
        <div className="row trigger-path">
          <span className="muted mono grow one-line">{triggerPath(name)}</span>
          <Segments
            label="Show as"
            value={pane}
            choices={PANES}
            onChange={(next) => {
              change({ text: withInputs(), entries: {} })
              setPane(next)
            }}
          />
        </div>
      )}
      {pane === 'text' ? (
        <textarea
          className="input mono trigger-text"
          aria-label="The file’s text"
          spellCheck={false}
          value={text}
          // A text box knows only one kind of line end.
          onChange={({ target }) => setText(target.value.replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n'))}
        />
      ) : (
        <>
          {!within && (
            <>
              <div className="trigger-pair">
                <Field
                  label="Workflow"
                  problems={workflow.problems.map(() => ({ message: 'Choose the workflow to run.' }))}
                >
                  {(labelling) => (
                    <Select {...labelling} value={file.workflow ?? ''} choices={workflows} onChange={chooseWorkflow} />
                  )}
                </Field>
                {!trigger && (
                  <TextFields
                    fields={{ name: { label: 'Name', placeholder: usualName } }}
                    typed={{ name: typing.name }}
                    onChange={(typed) => change(typed)}
                  />
                )}
              </div>
              <Field label="Started by">
                {(labelling) => <Select {...labelling} value={kind} choices={KINDS} onChange={chooseKind} />}
              </Field>
            </>
          )}
          <Form kind={kind} name={name} draft={draft} />
          {started && <LackingInputs workflow={started} kind={kind} values={values} input={file.input} />}
          {inputs.controls}
          {input === 'body' && (
            <Field label="Input">
              {(labelling) => (
                <textarea
                  {...labelling}
                  className="input"
                  placeholder="The text that the first steps get. It may be left empty."
                  value={bodyOf(text)}
                  onChange={({ target }) => setText(withBody(text, target.value))}
                />
              )}
            </Field>
          )}
          <PermissionFields draft={draft} wanted={wanted} keptRule={keptRule} />
        </>
      )}
      {pane === 'form' && (queue || file.isOnCluster) && (
        <Switch
          label="On the cluster"
          help="Its runners start and do its runs, whether or not this app is open."
          checked={file.isOnCluster}
          onChange={putOnCluster}
        />
      )}
      {!trigger && <Switch label="Switch it on now" checked={switchesOn} onChange={setSwitchesOn} />}
      {(showsProblems || pane === 'text') && elsewhere.length > 0 && (
        <div role="alert">
          <Problems problems={elsewhere} />
        </div>
      )}
    </FormDialog>
  )
}
