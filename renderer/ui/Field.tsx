import { Wand2 } from 'lucide-react'
import { Fragment, type ReactNode, useId } from 'react'
import { Button } from './Button.tsx'
import { Message } from './Message.tsx'

const FOCUSABLE = 'input, textarea, select, [contenteditable], button:not(.fix)'

export interface FieldProblem {
  message: string
  /** A hint says what an untouched field needs. */
  severity?: 'error' | 'warning' | 'hint'
  fix?: { label: string; apply(): void }
}

export function isInvalid(problems: readonly FieldProblem[]): boolean {
  return problems.some(({ severity = 'error' }) => severity === 'error')
}

/** What ties a control to its label, its help and its problems. */
export interface Labelling {
  id: string
  'aria-invalid': boolean
  'aria-describedby': string
}

interface FieldProps {
  label: string
  help?: ReactNode
  problems?: readonly FieldProblem[]
  /** Stands at the far end of the label's line. */
  aside?: ReactNode
  children(labelling: Labelling): ReactNode
}

export function Field({ label, help, problems = [], aside, children }: FieldProps): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <div className="row">
        <label className="field-label grow" htmlFor={id}>
          {label}
        </label>
        {aside}
      </div>
      {children({ id, 'aria-invalid': isInvalid(problems), 'aria-describedby': `${id}-notes` })}
      <Notes id={`${id}-notes`} help={help} problems={problems} />
    </div>
  )
}

/** What stands under a control: its problems, or else its help. */
export function Notes({ id, help, problems = [] }: Pick<FieldProps, 'help' | 'problems'> & { id: string }): ReactNode {
  if (!help && problems.length === 0) return null
  return (
    <div id={id}>{problems.length > 0 ? <Problems problems={problems} /> : <p className="field-help">{help}</p>}</div>
  )
}

export function FixButton({ fix }: Pick<FieldProblem, 'fix'>): ReactNode {
  return (
    fix && (
      <Button
        className="fix"
        icon={Wand2}
        onClick={({ currentTarget }) => {
          // The button goes with its problem, and would take the focus with it.
          currentTarget.closest('.field, .stack')?.querySelector<HTMLElement>(FOCUSABLE)?.focus()
          fix.apply()
        }}
      >
        <span className="one-line">{fix.label}</span>
      </Button>
    )
  )
}

export function Problems({ problems }: { problems: readonly FieldProblem[] }): ReactNode {
  return Array.from(new Map(problems.map((problem) => [problem.message, problem])), ([message, { severity, fix }]) => (
    <Fragment key={message}>
      <p className={`field-problem ${severity ?? ''}`}>
        <Message>{message}</Message>
      </p>
      <FixButton fix={fix} />
    </Fragment>
  ))
}
