import { acceptCompletion, closeCompletion, completionStatus, startCompletion } from '@codemirror/autocomplete'
import { insertNewline, standardKeymap } from '@codemirror/commands'
import { Annotation, Compartment, EditorState, type Extension, Prec } from '@codemirror/state'
import { dropCursor, EditorView, highlightSpecialChars, type KeyBinding, keymap, placeholder } from '@codemirror/view'
import { type Change, inserting, isUnfinished, type Range, replacing, type Span } from '#shared/assist/chip-text.ts'
import { readChip } from '#shared/expr/chips.ts'
import { redo, undo } from '../core/editor-store.ts'
import { type Completable, completion } from './chip-completion.ts'
import { marks, type Reading, reading, redraw, showText } from './chip-marks.ts'
import { DRAGGED_FIELD } from './insert-target.ts'

// The CodeMirror behind a ChipField. It is loaded on first use.

export interface ChipEditorProps extends Reading, Completable {
  value: string
  takesLines: boolean
  isEditable: boolean
  placeholder: string
  attributes: Record<string, string>
  onChange(text: string): void
  onHalfTyped(isHalfTyped: boolean): void
  onOpenChip(chip: Span): void
  onAskForField(): void
}

const fromOutside = Annotation.define<true>()

/** The least that makes one text the other, so that the caret keeps its place after an undo. */
function changeBetween(old: string, next: string): Change {
  const most = Math.min(old.length, next.length)
  let [from, kept] = [0, 0]
  while (from < most && old[from] === next[from]) from += 1
  while (kept < most - from && old[old.length - kept - 1] === next[next.length - kept - 1]) kept += 1
  return { from, to: old.length - kept, insert: next.slice(from, next.length - kept) }
}

function done(action: () => unknown): () => boolean {
  return () => {
    action()
    return true
  }
}

export class ChipEditor {
  readonly #view: EditorView
  readonly #changing = new Compartment()
  #props: ChipEditorProps

  constructor(parent: HTMLElement, props: ChipEditorProps) {
    this.#props = props
    const extensions = [
      this.#changing.of(this.#settings()),
      // Any other line end is kept as it is.
      EditorState.lineSeparator.of('\n'),
      EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?|\n/g, this.#props.takesLines ? '\n' : ' ')),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of(({ state }) => ({
        role: 'combobox',
        'aria-multiline': 'false',
        'aria-expanded': `${completionStatus(state) === 'active'}`,
        'data-value': state.doc.toString(),
      })),
      marks,
      Prec.highest(keymap.of(this.#keys())),
      completion(() => this.#props),
      keymap.of([{ key: 'Enter', run: this.#breakLine, shift: this.#breakLine }, ...standardKeymap]),
      highlightSpecialChars(),
      dropCursor(),
      this.#mouse(),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        const { typed } = state.field(marks)
        this.#props.onHalfTyped(typed !== undefined && (isUnfinished(typed) || completionStatus(state) !== null))
        if (docChanged && !transactions.some((change) => change.annotation(fromOutside)))
          this.#props.onChange(state.doc.toString())
      }),
    ]
    this.#view = new EditorView({ parent, doc: props.value, selection: { anchor: props.value.length }, extensions })
  }

  #settings(): Extension {
    const { notation, isEditable, attributes, placeholder: hint } = this.#props
    return [
      reading.of({ notation, lookOf: (source) => this.#props.lookOf(source) }),
      EditorView.editable.of(isEditable),
      EditorState.readOnly.of(!isEditable),
      EditorView.contentAttributes.of(attributes),
      // As text it would bring `aria-placeholder`, which a combobox cannot have.
      hint ? placeholder(() => Object.assign(document.createElement('span'), { textContent: hint })) : [],
    ]
  }

  readonly #breakLine = (view: EditorView): boolean => !this.#props.takesLines || insertNewline(view)

  #keys(): KeyBinding[] {
    const offer = (view: EditorView): boolean => {
      const { typed } = view.state.field(marks)
      return typed ? startCompletion(view) : done(this.#props.onAskForField)()
    }
    const openNearest = ({ state }: EditorView): boolean => {
      const { chips } = state.field(marks)
      const chip = chips.findLast(({ from }) => from < state.selection.main.head) ?? chips[0]
      if (chip) this.#open(chip)
      return true
    }
    return [
      // With no list in sight, Escape is the inspector's.
      { key: 'Escape', run: (view) => completionStatus(view.state) === 'pending' && !closeCompletion(view) },
      { key: 'Ctrl-Space', run: offer },
      { key: 'Alt-ArrowDown', run: offer },
      { key: 'Alt-Enter', run: openNearest },
      // A file's name is left as it was typed.
      { key: 'Tab', run: (view) => view.state.field(marks).typed !== undefined && acceptCompletion(view) },
      // The history is the workflow's. Outside a dialog its commands take these keys first.
      { key: 'Mod-z', run: done(undo), shift: done(redo), stopPropagation: true },
      { key: 'Mod-y', run: done(redo), stopPropagation: true },
    ]
  }

  /** A formula has no options, and opens as its text. */
  #open(chip: Span): void {
    if (!this.#props.isEditable) return
    if (readChip(chip.source)) this.#props.onOpenChip(chip)
    else this.editAsText(chip)
  }

  #mouse(): Extension {
    return EditorView.domEventHandlers({
      click: ({ target }, view) => {
        const element = (target as Element).closest('.data-chip')
        const at = element && view.posAtDOM(element)
        const chip = view.state.field(marks).chips.find(({ from }) => from === at)
        if (chip) this.#open(chip)
        else if (view.state.doc.length === 0 && this.#props.suggestions?.length) startCompletion(view)
      },
      dragover: ({ dataTransfer }) => dataTransfer?.types.includes(DRAGGED_FIELD),
      drop: ({ dataTransfer, clientX: x, clientY: y }, view) => {
        const source = dataTransfer?.getData(DRAGGED_FIELD)
        if (!source) return false
        const at = view.posAtCoords({ x, y }, false)
        const place = view.state.field(marks).chips.find(({ from, to }) => from < at && at < to)?.to ?? at
        this.insert(source, { from: place, to: place })
        return true
      },
      blur: (_event, view) => {
        // It can come in the middle of an update, as when the field is taken away.
        queueMicrotask(() => view.hasFocus || view.dispatch({ effects: showText.of(false) }))
      },
    })
  }

  update(props: ChipEditorProps): void {
    const look = ({ notation, isEditable, attributes, placeholder }: ChipEditorProps): string =>
      JSON.stringify([notation, isEditable, attributes, placeholder])
    const isAlike = look(props) === look(this.#props)
    const isStale = props.lookOf !== this.#props.lookOf && this.#view.state.field(marks).chips.length > 0
    this.#props = props
    const text = this.#view.state.doc.toString()
    if (!isAlike) this.#view.dispatch({ effects: this.#changing.reconfigure(this.#settings()) })
    else if (isStale) this.#view.dispatch({ effects: redraw.of(null) })
    if (text === props.value) return
    const changes = changeBetween(text, props.value)
    const selection = { anchor: changes.from + changes.insert.length }
    this.#view.dispatch({ changes, selection, annotations: fromOutside.of(true) })
  }

  #apply(changes: Change, isTyping = false): void {
    if (!this.#props.isEditable) return
    const selection = { anchor: changes.from + changes.insert.length }
    this.#view.dispatch({ changes, selection, effects: showText.of(isTyping), scrollIntoView: true })
  }

  /** At the selection, unless told where. Where one field is all that a setting can hold, it takes that one's place. */
  insert(source: string, at: Range = this.#view.state.selection.main): void {
    const { state } = this.#view
    const { notation } = this.#props
    const [only] = notation === 'bare' ? state.field(marks).chips : []
    const change = inserting(state.doc.toString(), only ?? at, source, notation)
    this.#apply(change, change.insert === source && notation !== 'bare')
    this.focus()
  }

  /** With no source, the chip is taken out. */
  replace(chip: Range, source: string | undefined): void {
    const { from, to } = chip
    this.#apply(source === undefined ? { from, to, insert: '' } : replacing(chip, source, this.#props.notation))
  }

  /** Shows a chip's expression, with the caret at its end. */
  editAsText({ from, to }: Range): void {
    const written = this.#view.state.sliceDoc(from, to)
    const anchor = from + (this.#props.notation === 'bare' ? written : written.slice(0, -2)).trimEnd().length
    this.#view.dispatch({ selection: { anchor }, effects: showText.of(true) })
    this.focus()
  }

  focus(selection?: { anchor: number; head: number }): void {
    if (selection) this.#view.dispatch({ selection })
    this.#view.focus()
  }

  destroy(): void {
    this.#view.destroy()
  }
}
