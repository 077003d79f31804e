import { type ReactNode, useId } from 'react'
import { Message } from './Message.tsx'

export interface FieldProblem {
  message: string
  severity?: 'error' | 'warning'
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
  const isInvalid = problems.some(({ severity }) => severity !== 'warning')
  return (
    <div className="field">
      <div className="row">
        <label className="field-label grow" htmlFor={id}>
          {label}
        </label>
        {aside}
      </div>
      {children({ id, 'aria-invalid': isInvalid, 'aria-describedby': `${id}-notes` })}
      {(help || problems.length > 0) && (
        <div id={`${id}-notes`}>
          {problems.length > 0 ? <Problems problems={problems} /> : <p className="field-help">{help}</p>}
        </div>
      )}
    </div>
  )
}

export function Problems({ problems }: { problems: readonly FieldProblem[] }): ReactNode {
  return Array.from(new Map(problems.map(({ message, severity }) => [message, severity])), ([message, severity]) => (
    <p key={message} className={`field-problem ${severity ?? ''}`}>
      <Message>{message}</Message>
    </p>
  ))
}
