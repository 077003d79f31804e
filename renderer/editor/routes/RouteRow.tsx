import { ArrowDown, ArrowUp, X } from 'lucide-react'
import { type ReactNode, useId, useRef } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import { readNumber } from '#shared/forms/numbers.ts'
import { NEVER, ROUTE_TESTS, type RouteTest } from '#shared/routes/conditions.ts'
import { ACTIONS, cautionFor, type Route, type Routes } from '#shared/routes/routes.ts'
import { useBinding } from '../../controls/binding.ts'
import { ConditionControl } from '../../controls/ConditionControl.tsx'
import type { DraftRow } from '../../controls/condition-drafts.ts'
import { IconButton } from '../../ui/Button.tsx'
import { type Choice, Select } from '../../ui/choices.tsx'
import { Problems } from '../../ui/Field.tsx'
import { type TextCodec, useTyping } from '../../ui/typing.tsx'
import { changeRoutes } from './change.ts'

const CONDITION = { label: 'When', placeholder: 'output.data.total > 100' }
const FIRST_ROW: DraftRow = { field: { path: ['output', 'text'] }, operator: 'contains', text: '' }

// With no `loop` at all the link would close a cycle, and this field would go.
const AS_ROUNDS: TextCodec = { format: textOf, parse: (text) => readNumber(text) ?? text }

function Rounds({ index }: { index: number }): ReactNode {
  const { value, problems, set } = useBinding(['edges', index, 'loop'])
  const { text, type } = useTyping(value, AS_ROUNDS, set)
  return (
    <div className="row field-help route-rounds">
      Goes back at most
      <input
        className="input"
        inputMode="numeric"
        aria-label="Times back, at most"
        aria-invalid={problems.length > 0}
        value={text}
        onChange={(event) => type(event.target.value)}
      />
      times
    </div>
  )
}

interface RouteRowProps {
  routes: Routes
  row: Route
  targets: Choice<string>[]
  onMove(by: 1 | -1): void
  onRemove(): void
}

export function RouteRow({ routes, row, targets, onMove, onRemove }: RouteRowProps): ReactNode {
  const { link, test, action } = row
  const place = routes.rows.indexOf(row)
  const { problems } = useBinding(['edges', link.index])
  const caution = cautionFor(row)
  const notes = useId()
  const path = ['edges', link.index, 'when']
  const when = useBinding(path)
  // The arrow keys pass through one kind on the way to another.
  const typed = useRef({ condition: NEVER, question: '', always: '' })
  typed.current[test.kind] = test.value
  const others = problems.filter((problem) => test.kind !== 'condition' || problem.path[2] !== 'when')

  function change(next: RouteTest, groupName?: string): void {
    changeRoutes((edits) => edits.setTest(row, next), groupName)
  }
  const type = (value: string): void => change({ ...test, value }, `route ${link.index}`)

  return (
    <fieldset className="route" aria-label={`Route ${place + 1}`}>
      <span className="route-word figures">{place + 1}</span>
      <div className="row route-head">
        <Select
          aria-label="Decided by"
          value={test.kind}
          choices={ROUTE_TESTS}
          onChange={(kind) => change({ kind, value: typed.current[kind] })}
        />
        <IconButton icon={ArrowUp} label="Move up" disabled={place === 0} onClick={() => onMove(-1)} />
        <IconButton
          icon={ArrowDown}
          label="Move down"
          disabled={row === routes.rows.at(-1)}
          onClick={() => onMove(1)}
        />
        <IconButton icon={X} label="Remove the route" onClick={onRemove} />
      </div>
      {test.kind === 'condition' && (
        <ConditionControl
          setting={CONDITION}
          path={path}
          binding={{ ...when, set: (value) => type(textOf(value)) }}
          firstRow={FIRST_ROW}
          blank={NEVER}
        />
      )}
      {test.kind === 'question' && (
        <textarea
          className="input"
          rows={1}
          aria-label="Question"
          aria-describedby={notes}
          placeholder="Is the answer complete?"
          value={test.value}
          onChange={({ target }) => type(target.value)}
        />
      )}
      <Select
        aria-label="Action"
        value={action}
        choices={ACTIONS}
        onChange={(next) => changeRoutes((edits) => edits.setAction(routes, row, next))}
      />
      {action === 'go' && (
        <Select
          aria-label="Step to go to"
          value={link.to}
          choices={targets}
          onChange={(to) => changeRoutes((edits) => edits.setTarget(row, to))}
        />
      )}
      {link.entry.loop !== undefined && <Rounds index={link.index} />}
      <div id={notes} className="route-notes">
        <Problems problems={problems.length > 0 || !caution ? others : [{ message: caution, severity: 'warning' }]} />
      </div>
    </fieldset>
  )
}
