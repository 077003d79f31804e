import { ArrowDown, ArrowUp, X } from 'lucide-react'
import { type ReactNode, useId, useRef } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import { readNumber } from '#shared/forms/numbers.ts'
import { CONDITIONS, type Condition } from '#shared/routes/conditions.ts'
import { ACTIONS, cautionFor, type Route, type Routes } from '#shared/routes/routes.ts'
import { useBinding } from '../../controls/binding.ts'
import { IconButton } from '../../ui/Button.tsx'
import { type Choice, Select } from '../../ui/choices.tsx'
import { Problems } from '../../ui/Field.tsx'
import { type TextCodec, useTyping } from '../../ui/typing.tsx'
import { changeRoutes } from './change.ts'

const VALUES: Partial<Record<Condition['kind'], { label: string; placeholder: string; look?: string }>> = {
  matches: { label: 'Pattern', placeholder: '(?i)error \\d+', look: 'mono' },
  question: { label: 'Question', placeholder: 'Is the answer complete?' },
  expression: { label: 'Expression', placeholder: 'output.data.total > 100', look: 'mono' },
}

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
  const { link, condition, action } = row
  const place = routes.rows.indexOf(row)
  const { problems } = useBinding(['edges', link.index])
  const caution = cautionFor(row)
  const notes = useId()
  // Always has no value, and the arrow keys pass through it on the way to another condition.
  const typed = useRef('')
  if (condition.kind !== 'always') typed.current = condition.value
  const {
    label,
    placeholder,
    look = '',
  } = VALUES[condition.kind] ?? { label: 'Value', placeholder: 'The text to look for' }

  return (
    <fieldset className="route" aria-label={`Route ${place + 1}`}>
      <span className="route-word figures">{place + 1}</span>
      <div className="row route-head">
        <Select
          aria-label="Condition"
          value={condition.kind}
          choices={CONDITIONS.filter(({ value }) => value !== 'expression' || value === condition.kind)}
          onChange={(kind) => changeRoutes((edits) => edits.setCondition(row, { kind, value: typed.current }))}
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
      {condition.kind !== 'always' && (
        <textarea
          className={`input ${look}`}
          rows={1}
          aria-label={label}
          aria-invalid={problems.some(({ path, severity }) => severity === 'error' && path[2] === 'when')}
          aria-describedby={notes}
          placeholder={placeholder}
          value={condition.value}
          onChange={({ target: { value } }) =>
            changeRoutes((edits) => edits.setCondition(row, { ...condition, value }), `route ${link.index}`)
          }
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
        <Problems problems={problems.length > 0 || !caution ? problems : [{ message: caution, severity: 'warning' }]} />
      </div>
    </fieldset>
  )
}
