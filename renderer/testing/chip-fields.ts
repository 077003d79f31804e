import { EditorView } from '@codemirror/view'
import type { DOMWindow } from 'jsdom'

// A chip field is the real CodeMirror. jsdom cannot edit an element's content, so what is typed is handed over here.

export const isChipField = (element: Element): boolean => element.matches('.cm-content')

export function typeInChipField(field: HTMLElement, text: string, replacesAll = false): void {
  const view = EditorView.findFromDOM(field.closest('.cm-editor'))
  const { from, to } = replacesAll ? { from: 0, to: view.state.doc.length } : view.state.selection.main
  const selection = { anchor: from + text.length }
  view.dispatch({ changes: { from, to, insert: text }, selection, userEvent: 'input.type' })
}

export function standInForEditing(window: DOMWindow): void {
  window.requestIdleCallback = (work) => window.setTimeout(work)
  window.cancelIdleCallback = window.clearTimeout
  Object.assign(window.Range.prototype, { getClientRects: () => [], getBoundingClientRect: () => new window.DOMRect() })
  const capture = (type: string, hear: (event) => unknown): void =>
    window.addEventListener(type, (event) => event.target.closest?.('.cm-content') && hear(event), { capture: true })
  capture('beforeinput', (event) => {
    event.preventDefault()
    event.stopPropagation()
    if (event.data) typeInChipField(event.target.closest('.cm-content'), event.data)
  })
  // With no layout a press has no place in the text, so it leaves the caret where it is.
  capture('mousedown', (event) => {
    event.preventDefault()
    event.stopPropagation()
    event.target.closest('.cm-content').focus()
  })
}
