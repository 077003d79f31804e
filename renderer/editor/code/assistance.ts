import { completeInYaml, explain, type Offer, type Surroundings } from '#shared/assist/assistant.ts'
import type { Cursor } from '#shared/assist/cursor.ts'
import { editor, languages, type Position } from './monaco.ts'

// Completion and hover in Monaco.

export interface Assistant {
  surroundings(): Surroundings
  /** For a text that is only a part of the file: the same cursor, as the file has it. */
  inFile?(cursor: Cursor): Cursor
}

export const assistants = new WeakMap<editor.ITextModel, Assistant>()

let worker: Worker | undefined

/** It takes a whole parse, which is too slow for the window's thread. */
async function cursorAt(model: editor.ITextModel, position: Position): Promise<[Cursor, Surroundings] | undefined> {
  const assistant = assistants.get(model)
  if (!assistant) return undefined
  worker ??= new Worker(new URL('./cursor.worker.ts', import.meta.url), { type: 'module' })
  const { port1, port2 } = new MessageChannel()
  worker.postMessage({ text: model.getValue(), offset: model.getOffsetAt(position) }, [port2])
  const cursor = await new Promise<Cursor | undefined>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data)
  })
  port1.close()
  return cursor && [assistant.inFile?.(cursor) ?? cursor, assistant.surroundings()]
}

const { Variable, Module, Field, Function: Call, EnumMember } = languages.CompletionItemKind
const KINDS = { name: Variable, step: Module, key: Field, function: Call, choice: EnumMember }

const asSnippet = (text: string): string => text.replace(/[$}\\]/g, '\\$&')
const asMarkdown = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&')

function itemOf(offer: Offer, place: number, line: string, { lineNumber, column }: Position): languages.CompletionItem {
  const { label, kind, detail, help, back, insert, closing = '', goesOn } = offer
  const startColumn = Math.max(column - back, 1)
  const rest = back > 0 ? (/^\w*/.exec(line.slice(column - 1))?.[0] ?? '') : ''
  const hasColon = line.charAt(column - 1 + rest.length) === ':'
  return {
    label: { label, description: detail },
    kind: KINDS[kind],
    documentation: help,
    sortText: `${place}`.padStart(5, '0'),
    // A key in brackets takes the place of the dot before it.
    filterText: insert.startsWith('[') ? `.${label}` : label,
    insertText: `${asSnippet(hasColon ? insert.replace(/: $/, '') : insert)}$0${asSnippet(closing)}`,
    insertTextRules: languages.CompletionItemInsertTextRule.InsertAsSnippet,
    range: { startLineNumber: lineNumber, endLineNumber: lineNumber, startColumn, endColumn: column + rest.length },
    command: goesOn && !hasColon ? { id: 'stepwell.suggest', title: 'Go on' } : undefined,
  }
}

// Unlike Ctrl+Space, this says nothing where there is nothing to offer.
editor.registerCommand('stepwell.suggest', () => {
  const focused = editor.getEditors().find((view) => view.hasTextFocus())
  focused?.trigger('completion', 'editor.action.triggerSuggest', { auto: true })
})

languages.registerCompletionItemProvider('yaml', {
  triggerCharacters: ['.', '{', ' ', '"', "'"],
  async provideCompletionItems(model, position, { triggerCharacter }) {
    const line = model.getLineContent(position.lineNumber)
    // Not for each space of an indentation or a sentence.
    if (triggerCharacter === ' ' && !/[:,{-] $/.test(line.slice(0, position.column - 1))) return undefined
    const found = await cursorAt(model, position)
    const offers = found ? await completeInYaml(...found, triggerCharacter === undefined) : []
    return { suggestions: offers.map((offer, place) => itemOf(offer, place, line, position)) }
  },
})

languages.registerHoverProvider('yaml', {
  async provideHover(model, position) {
    const found = await cursorAt(model, position)
    const { title, help } = (found && (await explain(...found))) ?? {}
    return title ? { contents: [{ value: `**${asMarkdown(title)}**\n\n${asMarkdown(help ?? '')}` }] } : undefined
  },
})
