import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  type Completion as Option,
  startCompletion,
} from '@codemirror/autocomplete'
import type { Extension } from '@codemirror/state'
import { completeInSetting, type Typing } from '#shared/assist/assistant.ts'
import type { Completion } from '#shared/assist/expressions.ts'
import { hasTemplate } from '#shared/expr/template.ts'
import { spotAt } from '#shared/flow/file/settings-of.ts'
import type { KeyPath } from '#shared/value.ts'
import { reading } from './chip-marks.ts'
import { surroundings } from './last-run.ts'

export interface Completable {
  path: KeyPath
  /** Whole values, such as the workspace's files. They are offered until a template is begun. */
  suggestions?: readonly string[]
}

/** In JSON, a template lies within one string. */
function typingIn(head: string, tail: string, isJson: boolean): Typing {
  if (!isJson) return { head, tail, quote: undefined }
  const open = head.slice(head.lastIndexOf('\n') + 1).replace(/^(?:[^"]|"(?:[^"\\]|\\.)*")*/, '')
  const plain = (text: string): string => text.replaceAll('\\"', '"')
  return { head: plain(open.slice(1)), tail: plain(/^(?:[^"\\\n]|\\.)*/.exec(tail)?.[0] ?? ''), quote: '"' }
}

/** `before` is how much it replaces ahead of the word, such as the dot before a key that needs brackets. */
function optionOf({ label, detail, insert, closing = '', goesOn }: Completion, before: number): Option {
  return {
    label,
    detail,
    apply(view, _option, wordStart, caret) {
      const from = wordStart - before
      const rest = caret > from ? (/^\w*/.exec(view.state.sliceDoc(caret, caret + 200))?.[0] ?? '') : ''
      view.dispatch({
        changes: { from, to: caret + rest.length, insert: insert + closing },
        selection: { anchor: from + insert.length },
        userEvent: 'input.complete',
      })
      if (goesOn) startCompletion(view)
    },
  }
}

/** While its word is typed on, a list is narrowed at once, since keys can outrun the next one. */
function resultOf(from: number, word: string, options: Option[]): CompletionResult {
  return {
    from,
    options,
    filter: false,
    update(_result, start, caret, { state }) {
      const typed = state.sliceDoc(start, caret)
      if (!typed.startsWith(word) || /\W/.test(typed.slice(word.length))) return null
      const placeIn = ({ label }: Option): number => label.toLowerCase().indexOf(typed.toLowerCase())
      const left = options
        .filter((option) => placeIn(option) === 0 || (placeIn(option) > 0 && !option.label.endsWith('()')))
        .sort((a, b) => Math.sign(placeIn(a)) - Math.sign(placeIn(b)))
      return left.some(({ label }) => label !== typed) ? resultOf(start, typed, left) : null
    },
  }
}

async function expressionsAt(
  { state, pos, explicit }: CompletionContext,
  { path }: Completable,
): Promise<CompletionResult | null> {
  const around = surroundings()
  const typing = typingIn(state.sliceDoc(0, pos), state.sliceDoc(pos), state.facet(reading).notation === 'json')
  const found = await completeInSetting(spotAt(around.file, path), typing, around, explicit)
  if (found.length === 0) return null
  const word = /\w*$/.exec(state.sliceDoc(Math.max(0, pos - 200), pos))?.[0] ?? ''
  const options = found.map((completion) => optionOf(completion, completion.back - word.length))
  return resultOf(pos - word.length, word, options)
}

function suggested({ state }: CompletionContext, { suggestions = [] }: Completable): CompletionResult | null {
  const text = state.doc.toString()
  if (hasTemplate(text) || suggestions.includes(text)) return null
  const labels = suggestions.filter((suggestion) => suggestion.toLowerCase().includes(text.toLowerCase()))
  if (labels.length === 0) return null
  return { from: 0, to: text.length, filter: false, options: labels.map((label) => ({ label })) }
}

export function completion(field: () => Completable): Extension {
  return autocompletion({
    override: [async (context) => (await expressionsAt(context, field())) ?? suggested(context, field())],
    icons: false,
    activateOnTypingDelay: 30,
    interactionDelay: 0,
    maxRenderedOptions: 50,
  })
}
