import { Plus, Split } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { flushSync } from 'react-dom'
import { type CanvasStep, type Model, membersOf } from '#shared/flow/canvas/model.ts'
import { onwardFrom } from '#shared/flow/edit/insertion.ts'
import type { RouteEdits } from '#shared/routes/editing.ts'
import { hasRoutes, type Route, routesAfter, routesOf } from '#shared/routes/routes.ts'
import { modelIn } from '../../core/editor-model.ts'
import { useEditor } from '../../core/editor-store.ts'
import { useSelectedRun } from '../../core/selected-run.ts'
import { Button } from '../../ui/Button.tsx'
import { Select } from '../../ui/choices.tsx'
import { Field } from '../../ui/Field.tsx'
import { goToStep } from '../canvas/operations.ts'
import { changeRoutes } from './change.ts'
import { RouteRow } from './RouteRow.tsx'
import './routes.css'

interface RoutesProps {
  model: Model
  step: CanvasStep
}

function RoutesGrid({ model, step }: RoutesProps): ReactNode {
  const routes = routesOf(model, step)
  const { rows, otherwise } = routes
  const grid = useRef<HTMLElement>(null)
  const targets = membersOf(model, step.parent).flatMap(({ key, title }) =>
    key === step.key ? [] : { value: key, label: title },
  )

  /** Rows are known by their places, so the focus has to follow one that moves. */
  function changeAndFocus(change: (edits: RouteEdits) => void, place: number, label = 'Decided by'): void {
    flushSync(() => changeRoutes(change))
    const row = grid.current?.querySelectorAll('.route')[place]
    const control = row?.querySelector<HTMLElement>(`[aria-label="${label}"]:enabled`) ?? row?.querySelector('select')
    ;(control ?? grid.current?.querySelector<HTMLElement>('.add-route'))?.focus()
  }

  function move(row: Route, place: number): void {
    const [other, label] = [rows[place], place < rows.indexOf(row) ? 'Move up' : 'Move down']
    if (other) changeAndFocus((edits) => edits.swapRows(row, other), place, label)
  }

  // A step that leads here cannot be the next one as well.
  const backwards = { ...model, links: model.links.map((link) => ({ ...link, from: link.to, to: link.from })) }
  const behind = onwardFrom(backwards, step.key)
  const nextSteps = targets.filter(({ value }) => !behind.has(value))

  return (
    <section ref={grid} className="stack section" aria-label="Routes">
      <div className="field">
        <h3 className="field-label">Routes</h3>
        <p className="field-help">
          They are tried in turn on what the step before gave. The first that matches is taken.
        </p>
      </div>
      {rows.map((row, place) => (
        <RouteRow
          key={row.link.index}
          routes={routes}
          row={row}
          targets={targets}
          onMove={(by) => move(row, place + by)}
          onRemove={() => changeAndFocus((edits) => edits.removeRow(row), place)}
        />
      ))}
      <Button
        className="add-route"
        icon={Plus}
        onClick={() => changeAndFocus((edits) => edits.addRow(routes), rows.length)}
      >
        Add a route
      </Button>
      <Field label="Next step" help="Where Continue leads, and where the run goes if no route matches.">
        {(labelling) => (
          <Select
            {...labelling}
            value={otherwise?.to ?? ''}
            choices={otherwise ? nextSteps : [{ value: '', label: 'None' }, ...nextSteps]}
            onChange={(to) => changeRoutes((edits) => edits.setNext(routes, to))}
          />
        )}
      </Field>
    </section>
  )
}

function RoutesLink({ model, step }: RoutesProps): ReactNode {
  const existing = routesAfter(model, step)
  function open(): void {
    const gateway = existing?.key ?? changeRoutes((edits) => edits.addGateway(step))
    if (gateway === undefined) return
    useSelectedRun.setState({ inspects: 'settings' })
    flushSync(() => goToStep(gateway))
    document.querySelector<HTMLElement>('.add-route')?.focus()
  }
  return (
    <section className="row section">
      <span className="field-label grow">Routes</span>
      <Button icon={Split} onClick={open}>
        {existing ? 'Show routes' : 'Add routes'}
      </Button>
    </section>
  )
}

/** An exclusive gateway's links as rows, or on another step the way to a gateway after it. */
export function StepRoutes({ step }: { step: CanvasStep }): ReactNode {
  const model = useEditor(modelIn)
  if (hasRoutes(step)) return <RoutesGrid model={model} step={step} />
  const givesOutput = step.definition && !step.definition.gateway && step.definition.output !== 'ending'
  return givesOutput && step.key === step.id && <RoutesLink model={model} step={step} />
}
