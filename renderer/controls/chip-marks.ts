import { type EditorState, type Extension, Facet, StateEffect, StateField } from '@codemirror/state'
import { Decoration, type DecorationSet, EditorView, WidgetType } from '@codemirror/view'
import type { ChipLook } from '#shared/assist/chip-look.ts'
import { holds, type Notation, type Span, spansIn } from '#shared/assist/chip-text.ts'

// Chips are only drawn over the text, which stays as the file has it.

export interface Reading {
  notation: Notation
  lookOf(source: string): ChipLook | undefined
}

export const reading = Facet.define<Reading, Reading>({
  combine: ([first]) => first ?? { notation: 'template', lookOf: () => undefined },
})

/** Whether the expression at the caret shows as text. Typing turns that on. */
export const showText = StateEffect.define<boolean>()

/** What the chips read has changed. */
export const redraw = StateEffect.define<null>()

class ChipWidget extends WidgetType {
  readonly look: ChipLook

  constructor(look: ChipLook) {
    super()
    this.look = look
  }

  override eq({ look }: ChipWidget): boolean {
    return JSON.stringify(look) === JSON.stringify(this.look)
  }

  override toDOM(): HTMLElement {
    const { kind, label, note, tip } = this.look
    const chip = Object.assign(document.createElement('span'), { className: `data-chip is-${kind}`, title: tip })
    chip.append(Object.assign(document.createElement('bdi'), { textContent: label }))
    const aside = kind === 'gone' ? 'not found' : note
    if (aside) chip.append(' ', Object.assign(document.createElement('small'), { textContent: aside }))
    return chip
  }

  override ignoreEvent({ type }: Event): boolean {
    return type === 'mousedown'
  }
}

interface Marks {
  isTyping: boolean
  /** The expression that is being typed. */
  typed: Span | undefined
  chips: Span[]
  widgets: DecorationSet
  code: DecorationSet
}

const CODE = Decoration.mark({ class: 'chip-code' })

function marksOf(state: EditorState, isTyping: boolean): Marks {
  const { notation, lookOf } = state.facet(reading)
  const spans = spansIn(state.doc.toString(), notation)
  const isBare = notation === 'bare'
  const typed = isTyping ? spans.find((span) => isBare || holds(span, state.selection.main.head)) : undefined
  const looks = spans.map((span) => {
    const look = span !== typed && span.isClosed ? lookOf(span.source) : undefined
    // A whole field of code is easier to read and change as that.
    return { span, look: isBare && !look?.isOneField ? undefined : look }
  })
  const drawn = looks.flatMap(({ span, look }) => (look ? { span, widget: new ChipWidget(look) } : []))
  return {
    isTyping,
    typed,
    chips: drawn.map(({ span }) => span),
    widgets: Decoration.set(drawn.map(({ span, widget }) => Decoration.replace({ widget }).range(span.from, span.to))),
    code: Decoration.set(looks.flatMap(({ span, look }) => (look || isBare ? [] : CODE.range(span.from, span.to)))),
  }
}

export const marks = StateField.define<Marks>({
  create: (state) => marksOf(state, false),
  update(before, change) {
    const asked = change.effects.findLast((effect) => effect.is(showText))?.value
    const isTyping = asked ?? (before.isTyping || change.isUserEvent('input') || change.isUserEvent('delete'))
    const isSame = isTyping === before.isTyping && !change.docChanged && !change.selection && !change.reconfigured
    return isSame && !change.effects.some((effect) => effect.is(redraw)) ? before : marksOf(change.state, isTyping)
  },
  provide: (field): Extension => [
    EditorView.decorations.from(field, ({ widgets }) => widgets),
    EditorView.decorations.from(field, ({ code }) => code),
    EditorView.atomicRanges.of(({ state }) => state.field(field).widgets),
  ],
})
