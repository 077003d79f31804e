import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from 'react'
import { isSame, type Json } from '#shared/value.ts'

export interface TextCodec {
  format(value: Json | undefined): string
  /** Undefined removes the value. */
  parse(text: string): Json | undefined
  /** Says where the value is not quite what was typed. */
  caution?(text: string): string | undefined
}

/** Holds a field's text for when the field is drawn again, as after a restart. */
export interface FieldDraft {
  text: string | undefined
  keep(text: string | undefined): void
}

/** Turns each key into a value at once, and shows the text as it was typed for as long as it stands for that value. */
export function useTyping(
  value: Json | undefined,
  codec: TextCodec,
  onChange: (value: Json | undefined) => void,
  kept?: FieldDraft,
): { text: string; type(text: string): void } {
  const [typed, setTyped] = useState<{ text: string; value: Json | undefined }>()
  function shown(): string {
    if (typed && isSame(typed.value, value)) return typed.text
    return kept?.text !== undefined && isSame(codec.parse(kept.text), value) ? kept.text : codec.format(value)
  }
  return {
    text: shown(),
    type(text) {
      const parsed = codec.parse(text)
      setTyped({ text, value: parsed })
      onChange(parsed)
      kept?.keep(text.trim() === '' || codec.format(parsed) === text ? undefined : text)
    },
  }
}

interface CommitInputProps extends Omit<ComponentProps<'input'>, 'value'> {
  value: string
  kept?: FieldDraft
  /** If it gives false, what was typed stays in the field. */
  onCommit(text: string): unknown
  /** The text has changed, or was taken back, so what was said of it no longer holds. */
  onRetype?(): void
}

/** A field whose half-typed text would do harm, so it counts only on Enter or on leaving. */
export function CommitInput({ value, kept, onCommit, onRetype, className = '', ...rest }: CommitInputProps): ReactNode {
  const [held, hold] = useState<string>()
  const [typed, setTyped] = kept ? [kept.text, kept.keep] : [held, hold]
  async function commit(): Promise<void> {
    if (typed === undefined || (typed.trim() !== value && (await onCommit(typed.trim())) === false)) return
    kept?.keep(undefined)
    hold((latest) => (latest === typed ? undefined : latest))
  }
  function retype(text: string | undefined): void {
    setTyped(text)
    onRetype?.()
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return
    if (typed === undefined || (event.key !== 'Enter' && event.key !== 'Escape')) return
    // The key is for what was typed, and only the next one sends the form or leaves the field.
    event.preventDefault()
    if (event.key === 'Enter') void commit()
    else retype(undefined)
  }
  return (
    <input
      className={`input ${className}`}
      data-own-undo
      value={typed ?? value}
      onChange={(event) => retype(event.target.value)}
      onBlur={commit}
      onKeyDown={onKeyDown}
      {...rest}
    />
  )
}
