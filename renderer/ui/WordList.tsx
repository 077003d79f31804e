import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Field, type FieldProblem } from './Field.tsx'
import { CommitInput, type FieldDraft } from './typing.tsx'

export function Chips({ words, onRemove }: { words: readonly string[]; onRemove?(word: string): void }): ReactNode {
  return (
    <ul className="chips">
      {[...new Set(words)].map((word) => (
        <li key={word} className="chip">
          {word}
          {onRemove && (
            <button type="button" aria-label={`Remove ${word}`} onClick={() => onRemove(word)}>
              <X />
            </button>
          )}
        </li>
      ))}
    </ul>
  )
}

interface WordListProps {
  label: string
  help?: string
  placeholder?: string
  problems?: readonly FieldProblem[]
  words: readonly string[]
  kept?: FieldDraft
  /** Why a word cannot be added, if it cannot. */
  faultOf?(word: string): string | undefined
  onChange(words: string[]): unknown
}

/** A list that is added to by typing and Enter. */
export function WordList({
  label,
  help,
  placeholder,
  problems = [],
  words,
  kept,
  faultOf,
  onChange,
}: WordListProps): ReactNode {
  const [fault, setFault] = useState(() => kept?.text && faultOf?.(kept.text.trim()))
  function add(word: string): unknown {
    const found = faultOf?.(word)
    setFault(found)
    return found === undefined && (words.includes(word) || onChange([...words, word]))
  }
  return (
    <Field label={label} help={help} problems={fault ? [{ message: fault }] : problems}>
      {(labelling) => (
        <>
          <Chips words={words} onRemove={(gone) => onChange(words.filter((word) => word !== gone))} />
          <CommitInput
            {...labelling}
            className="mono"
            value=""
            kept={kept}
            placeholder={placeholder}
            onRetype={() => setFault(undefined)}
            onCommit={add}
          />
        </>
      )}
    </Field>
  )
}
