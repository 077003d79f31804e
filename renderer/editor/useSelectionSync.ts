import { useEffect, useMemo, useRef, useState } from 'react'
import { modelOf } from '#shared/flow/canvas/model.ts'
import type { FlowDocument } from '#shared/flow/edit/document.ts'
import type { Place } from '#shared/flow/file/yaml.ts'
import { isEditable, NOTHING, type Selection, select, useEditor } from '../core/editor-store.ts'
import { lineStartsOf } from './code/changes.ts'

// The YAML view follows the selection, and the selection follows its cursor.

interface TextRange {
  start: Place
  end: Place
}

function textRangesOf({ text, data, lists }: FlowDocument, selection: Selection): TextRange[] {
  const { byKey, links } = modelOf(data)
  const starts = lineStartsOf(text)
  const placeAt = (offset: number): Place => {
    const line = starts.findLastIndex((start) => start <= offset)
    return { line: line + 1, column: offset - (starts[line] ?? 0) + 1 }
  }
  function rangeOf(bounds: readonly number[] = [], index = -1): TextRange[] {
    const [from, to] = [bounds[index], bounds[index + 1]]
    if (from === undefined || to === undefined) return []
    // The comments that follow an entry are mostly about the next.
    const lines = text.slice(from, to).split('\n')
    const own = lines.slice(0, lines.findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1).join('\n')
    return [{ start: placeAt(from + own.search(/[^\s-]/)), end: placeAt(from + own.trimEnd().length) }]
  }
  return [
    ...selection.steps.flatMap((key) => rangeOf(lists.nodes?.bounds, byKey.get(key)?.index)),
    ...links.flatMap(({ key, index }) => (selection.links.includes(key) ? rangeOf(lists.edges?.bounds, index) : [])),
  ]
}

function selectionAt({ text, data, lists }: FlowDocument, { line, column }: Place): Selection {
  const start = lineStartsOf(text)[line - 1] ?? 0
  const offset = start + column - 1
  const at = (entries: readonly { key: string; index: number }[], bounds: readonly number[] = []): string[] => {
    // The very end of a file with no last line break is still in its last entry.
    const index = bounds.findLastIndex((bound) => bound <= offset && bound < text.length)
    // A comment above an entry is that entry's.
    const isAbove = index + 2 < bounds.length && !/^\s*[^\s#]/m.test(text.slice(start, bounds[index + 1]))
    const isComment = isAbove && /^\s*#/.test(text.slice(start, text.indexOf('\n', start)))
    return entries.filter((entry) => entry.index === index + Number(isComment && index >= 0)).map(({ key }) => key)
  }
  const { steps, links } = modelOf(data)
  return { ...NOTHING, steps: at(steps, lists.nodes?.bounds), links: at(links, lists.edges?.bounds) }
}

export function useSelectionSync(): {
  marked: TextRange[] | undefined
  show: Place | undefined
  onCursor(place: Place): void
} {
  // While the text is ahead of the last parse, the places in that are out of date.
  const document = useEditor((editor) => (isEditable(editor) ? editor.document : undefined))
  const selection = useEditor((editor) => editor.selection)
  const marked = useMemo(() => document && textRangesOf(document, selection), [document, selection])
  const [show, setShow] = useState<Place>()
  /** The last move of the cursor, until it has been followed. */
  const [cursor, setCursor] = useState<Place>()
  const followed = useRef<Selection>(undefined)

  useEffect(() => {
    if (!document || !cursor) return
    setCursor(undefined)
    const [next, now] = [selectionAt(document, cursor), useEditor.getState().selection]
    if (`${next.steps}|${next.links}` !== `${now.steps}|${now.links}`) select(next)
    followed.current = useEditor.getState().selection
  }, [document, cursor])

  useEffect(() => {
    if (!marked || followed.current === useEditor.getState().selection) return
    followed.current = useEditor.getState().selection
    setShow(marked[0]?.start)
  }, [marked])

  // A problem that was gone to is not gone to again on the next visit.
  useEffect(() => () => useEditor.setState({ reveal: undefined }), [])

  return { marked, show, onCursor: setCursor }
}
