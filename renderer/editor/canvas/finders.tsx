import { Popover } from 'radix-ui'
import type { ReactNode } from 'react'
import { textsIn } from '#shared/expr/template.ts'
import { type CanvasStep, membersOf, withMembers } from '#shared/flow/canvas/model.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { STEP_TYPES, type StepType, stepDefinitions } from '#shared/steps/registry.ts'
import { TRIGGER_KINDS, triggerDefinitions } from '#shared/triggers/registry.ts'
import { ActionFinder, type ChosenAction } from '../../connections/ActionFinder.tsx'
import { currentModel } from '../../core/editor-model.ts'
import { addOwnTrigger } from '../../triggers/own-triggers.tsx'
import { TriggerTile } from '../../triggers/TriggerTile.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { type Findable, Finder } from '../../ui/Finder.tsx'
import { StepTile } from '../../ui/StepTile.tsx'
import { addStep, type Slot } from './adding.ts'
import { moveSteps } from './grouping.ts'
import { linkSteps } from './linking.tsx'
import { goToStep } from './operations.ts'
import { topOfView } from './viewport.ts'

// The searches that open over the canvas.

interface Search {
  label: string
  entries: Findable[]
  /** A point of the window. */
  near?: Point
  /** Has the connections' actions found too. */
  onAction?(action: ChosenAction): void
}

function CanvasFinder({ label, entries, near, onAction, onClose }: Search & { onClose(): void }): ReactNode {
  const { x, y } = near ?? topOfView()
  return (
    <Popover.Root open modal onOpenChange={onClose}>
      <Popover.Anchor style={{ position: 'fixed', left: x, top: y }} />
      <Popover.Portal>
        <Popover.Content
          className="menu with-finder"
          aria-label={label}
          align={near ? 'start' : 'center'}
          collisionPadding={8}
          onCloseAutoFocus={(event) => event.preventDefault()}
        >
          {onAction ? (
            <ActionFinder label={label} before={entries} onChoose={onAction} onClose={onClose} />
          ) : (
            <Finder label={label} entries={entries} onClose={onClose} />
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}

export function search(wanted: Search): void {
  openDialog((close) => <CanvasFinder {...wanted} onClose={close} />)
}

function labelFor({ from, to, into, group }: Slot): string {
  const titleOf = (key: string): string | undefined => currentModel().byKey.get(key)?.title
  if (group) return `Add a step to ${titleOf(group)}`
  if (into) return 'Add a step in between'
  return from ? `Add a step after ${titleOf(from)}` : to ? `Add a step before ${titleOf(to)}` : 'Add a step'
}

export function triggerEntries(): Findable[] {
  return TRIGGER_KINDS.map((kind) => ({
    key: `started by ${kind}`,
    label: triggerDefinitions[kind].label,
    detail: triggerDefinitions[kind].description,
    group: 'Started by',
    icon: <TriggerTile kind={kind} />,
    words: `${kind} worker trigger start`,
    choose: () => addOwnTrigger(kind),
  }))
}

export function findTriggerKind(): void {
  search({ label: 'What should start it?', entries: triggerEntries() })
}

/** Each type of step, under its type as the key. */
export function typeEntries(add: (type: StepType) => void): (Findable & { key: StepType })[] {
  return STEP_TYPES.map((type) => {
    const definition = stepDefinitions[type]
    const { label, description: detail, group, keywords = '' } = definition
    const icon = <StepTile definition={definition} />
    return { key: type, label, detail, group, icon, words: `${type} ${group} ${keywords}`, choose: () => add(type) }
  })
}

export function quickAdd(slot: Slot, near?: Point): void {
  const entries = typeEntries((type) => addStep(type, slot))
  const isLoose = !(slot.from || slot.to || slot.into || slot.group)
  search({
    label: labelFor(slot),
    entries: isLoose ? [...entries, ...triggerEntries()] : entries,
    near,
    onAction: ({ connection, id, title }) => addStep('action', slot, { title, connection, operation: id }),
  })
}

function stepEntries(steps: readonly CanvasStep[], choose: (key: string) => void): Findable[] {
  return steps.map(({ key, title, summary, definition, entry }) => ({
    key,
    label: title,
    detail: summary,
    icon: <StepTile definition={definition} />,
    aside: key === title ? undefined : key,
    words: [definition?.label, ...textsIn(entry).map(([, text]) => text)].join(' '),
    choose: () => choose(key),
  }))
}

export function findStep(): void {
  search({ label: 'Find a step', entries: stepEntries(currentModel().steps, goToStep) })
}

export function findGroup(steps: readonly CanvasStep[]): void {
  const model = currentModel()
  const [keys, parent] = [steps.map(({ key }) => key), model.byKey.get(steps[0]?.parent ?? '')]
  const own = withMembers(model, keys)
  const groups = model.steps.filter((step) => step.isGroup && !own.has(step.key) && step !== parent)
  const out = parent && {
    key: ' ',
    label: `Out of ${parent.title}`,
    icon: <StepTile definition={parent.definition} />,
    choose: () => moveSteps(keys, parent.parent),
  }
  search({
    label: 'Move into a group',
    entries: [...(out ? [out] : []), ...stepEntries(groups, (group) => moveSteps(keys, group))],
  })
}

export function findLinkEnd(from: CanvasStep): void {
  const others = membersOf(currentModel(), from.parent).filter(({ key }) => key !== from.key)
  search({ label: `Link ${from.title} to`, entries: stepEntries([...others, from], (to) => linkSteps(from.key, to)) })
}
