import { CornerDownRight } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { draftProblemText, scheduleAdvice } from '#shared/api/compose.ts'
import { summaryOf } from '#shared/flow/canvas/summary.ts'
import { documentOf } from '#shared/flow/edit/document.ts'
import { isPlain, type Link, readWorkflow, type Step, titleOf, type Workflow } from '#shared/flow/file/workflow.ts'
import { lineDiff } from '#shared/line-diff.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { Segments } from '../ui/choices.tsx'
import { Diff } from '../ui/Diff.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { StepTile } from '../ui/StepTile.tsx'
import type { Session } from './sessions.ts'

type Draft = NonNullable<Session['draft']>

const VIEWS = [
  { value: 'changes', label: 'Changes' },
  { value: 'steps', label: 'Steps' },
  { value: 'yaml', label: 'YAML' },
] as const
const MOST_STEPS_SHOWN = 200

function conditionOf({ when, if: question, default: isDefault, error, loop }: Link): string {
  const condition = when ?? question
  return [condition && `if ${condition}`, isDefault && 'otherwise', error && 'on error', loop && `up to ${loop}×`]
    .filter(Boolean)
    .join(', ')
}

/** Each step after those that lead to it, and otherwise as in the file. */
function inRunningOrder({ nodes, edges }: Workflow): Step[] {
  const waiting = new Map(nodes.map((step) => [step.id, step]))
  const into = Map.groupBy(
    edges.filter(({ loop }) => loop === undefined),
    ({ to }) => to,
  )
  function withEarlier(id: string): Step[] {
    const step = waiting.get(id)
    waiting.delete(id)
    return step ? [...(into.get(id) ?? []).flatMap(({ from }) => withEarlier(from)), step] : []
  }
  return nodes.slice(0, MOST_STEPS_SHOWN).flatMap(({ id }) => withEarlier(id))
}

function StepRow({ step, next, workflow }: { step: Step; next: Step | undefined; workflow: Workflow }): ReactNode {
  const definition = stepDefinitions[step.type]
  const links = workflow.edges.filter(({ from }) => from === step.id)
  const leadsOn = links.some(({ to }) => to === next?.id)
  return (
    <li data-leads-on={leadsOn || undefined}>
      <StepTile definition={definition} />
      <div className="grow">
        <p className="one-line">
          <strong>{titleOf(step)}</strong> <span className="muted">· {definition.label}</span>
        </p>
        <p className="muted one-line">{summaryOf(definition, step.settings)}</p>
        {/* The line down the side stands for a lone link to the next step. */}
        {!(leadsOn && links.length === 1 && links.every(isPlain)) &&
          [...links.entries()].map(([place, link]) => (
            <p key={place} className="compose-link">
              <CornerDownRight role="img" aria-hidden={false} aria-label="Leads to" />
              {titleOf(workflow.nodes.find(({ id }) => id === link.to) ?? { id: link.to })}
              <span className="muted one-line">{conditionOf(link)}</span>
            </p>
          ))}
      </div>
    </li>
  )
}

function Steps({ text, effects }: Draft): ReactNode {
  const workflow = useMemo(() => readWorkflow(documentOf(text)?.data ?? {}, () => undefined).workflow, [text])
  const steps = inRunningOrder(workflow)
  const facts = { 'Asks for': (workflow.inputs ?? []).map(({ name }) => name), 'It can': effects }
  return (
    <Scrolling className="compose-steps" aria-label="The draft’s steps">
      <ol>
        {steps.map((step, place) => (
          <StepRow key={step.id} step={step} next={steps[place + 1]} workflow={workflow} />
        ))}
      </ol>
      {workflow.nodes.length > steps.length && <p className="muted">The rest are in the YAML.</p>}
      {Object.entries(facts).map(
        ([label, items]) =>
          items.length > 0 && (
            <p key={label} className="compose-facts">
              <span className="eyebrow">{label}</span>
              {items.map((item) => (
                <code key={item}>{item}</code>
              ))}
            </p>
          ),
      )}
    </Scrolling>
  )
}

function Changes({ before = '', text }: Draft): ReactNode {
  const diff = useMemo(() => lineDiff(before, text), [before, text])
  return diff ? <Diff text={diff} /> : <p className="compose-steps muted">The composer changed nothing.</p>
}

export function DraftView({ draft }: { draft: Draft }): ReactNode {
  const views = draft.before === undefined ? VIEWS.slice(1) : VIEWS
  const [view, setView] = useState(views[0]?.value ?? 'steps')
  return (
    <section className="compose-draft" aria-label="The draft">
      <header className="row">
        <h3 className="one-line">/{draft.name}</h3>
        <span className="row muted grow figures">
          <StatusGlyph status="done" />
          Passes the check
        </span>
        <Segments label="Show" value={view} choices={views} onChange={setView} />
      </header>
      {view === 'changes' && <Changes {...draft} />}
      {view === 'steps' && <Steps {...draft} />}
      {view === 'yaml' && (
        <Scrolling className="verbatim" aria-label="The draft’s YAML">
          {draft.text}
        </Scrolling>
      )}
      {draft.schedule && <Notice>{scheduleAdvice(draft.schedule)}</Notice>}
      {draft.warnings.length > 0 && (
        <Notice tone="warning">{[...new Set(draft.warnings.map(draftProblemText))].slice(0, 3).join('\n')}</Notice>
      )}
    </section>
  )
}
