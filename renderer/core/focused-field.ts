// The field that has the focus, for commands that must respect it.

export function focusIsIn(selector: string): boolean {
  return Boolean(document.activeElement?.closest(selector))
}

export const isInField = (): boolean => focusIsIn('input, textarea, select, .monaco-editor, .chip-field')

/** The workflow's history knows nothing of the text in such a field: one that counts only on Enter, or a search. */
export const hasOwnUndo = (): boolean => focusIsIn('[data-own-undo], .find-widget')

/** A pane that has just loaded leaves the focus there, since a menu closes when it loses it. */
export function focusIsAbove(pane: Element | null): boolean {
  return document.activeElement?.closest('[role=dialog], [role=menu]')?.contains(pane) === false
}

export function commitField(): void {
  const field = document.activeElement
  if (!hasOwnUndo() || !(field instanceof HTMLElement)) return
  field.blur()
  field.focus()
}
