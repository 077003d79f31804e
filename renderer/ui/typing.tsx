import { type ComponentProps, type ReactNode, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { isSame, type Json } from '#shared/value.ts'

export interface Spelling {
  format(value: Json | undefined): string
  /** Undefined removes the value. It throws for text that is no value yet. */
  parse(text: string): Json | undefined
}

/** Turns each key into a value at once, and shows the text as it was typed for as long as it stands for that value. */
export function useTyping(
  value: Json | undefined,
  spelling: Spelling,
  onChange: (value: Json | undefined) => void,
): { text: string; fault?: string; type(text: string): void } {
  const [typed, setTyped] = useState<{ text: string; value: Json | undefined; fault?: string }>()
  const current = typed && isSame(typed.value, value) ? typed : undefined
  return {
    text: current?.text ?? spelling.format(value),
    fault: current?.fault,
    type(text) {
      try {
        const parsed = spelling.parse(text)
        setTyped({ text, value: parsed })
        onChange(parsed)
      } catch (error) {
        setTyped({ text, value, fault: messageOf(error) })
      }
    },
  }
}

interface CommitInputProps extends Omit<ComponentProps<'input'>, 'value'> {
  value: string
  /** If it gives false, what was typed stays in the field. */
  onCommit(text: string): unknown
}

/** A field whose half-typed text would do harm, so it counts only on Enter or on leaving. */
export function CommitInput({ value, onCommit, className = '', ...rest }: CommitInputProps): ReactNode {
  const [typed, setTyped] = useState<string>()
  async function commit(): Promise<void> {
    if (typed === undefined || (typed.trim() !== value && (await onCommit(typed.trim())) === false)) return
    setTyped((latest) => (latest === typed ? undefined : latest))
  }
  return (
    <input
      className={`input ${className}`}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => (key === 'Enter' ? commit() : key === 'Escape' && setTyped(undefined))}
      {...rest}
    />
  )
}
