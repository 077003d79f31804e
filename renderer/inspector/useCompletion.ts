import { type KeyboardEvent, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { completeInSetting, type Typing } from '#shared/assist/assistant.ts'
import type { Completion } from '#shared/assist/expressions.ts'
import { spotAt } from '#shared/flow/settings-of.ts'
import type { KeyPath } from '#shared/value.ts'
import { surroundings } from '../editor/last-run.ts'

export type TextElement = HTMLInputElement | HTMLTextAreaElement

const MOST_LISTED = 50

interface List {
  field: TextElement
  /** What the field held before the caret when the list was made. */
  head: string
  items: Completion[]
  active: number
}

interface Completing {
  list: List | undefined
  suggest(field: TextElement): void
  accept(item: Completion): void
  close(): void
  /** Closes the list if the caret has left it. */
  onSelect(): void
  onKeyDown(event: KeyboardEvent<TextElement>): void
}

const headOf = ({ value, selectionStart }: TextElement): string => value.slice(0, selectionStart ?? 0)

/** In JSON, a template lies within one string. */
function typingIn(head: string, tail: string, isJson: boolean): Typing {
  if (!isJson) return { head, tail, quote: undefined }
  const open = head.slice(head.lastIndexOf('\n') + 1).replace(/^(?:[^"]|"(?:[^"\\]|\\.)*")*/, '')
  const plain = (text: string): string => text.replaceAll('\\"', '"')
  return { head: plain(open.slice(1)), tail: plain(/^(?:[^"\\\n]|\\.)*/.exec(tail)?.[0] ?? ''), quote: '"' }
}

/** The list under a field with expressions, and its keys. */
export function useCompletion(path: KeyPath, isJson: boolean, onType: (text: string) => void): Completing {
  const [list, setList] = useState<List>()
  const coming = useRef<Promise<List | undefined>>(undefined)

  function close(): void {
    coming.current = undefined
    setList(undefined)
  }

  function suggest(field: TextElement, isAsked = false): void {
    const isLatest = (): boolean => coming.current === made
    const made: Promise<List | undefined> = (async () => {
      // The key is drawn first.
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))
      if (!isLatest()) return undefined
      const [head, around] = [headOf(field), surroundings()]
      const typing = typingIn(head, field.value.slice(head.length), isJson)
      const items = await completeInSetting(spotAt(around.file, path), typing, around, isAsked)
      if (!isLatest()) return undefined
      const found = items.length > 0 ? { field, head, items: items.slice(0, MOST_LISTED), active: 0 } : undefined
      coming.current = undefined
      setList(found)
      return found
    })()
    coming.current = made
  }

  function put({ field, head }: List, { back, insert, closing = '', goesOn }: Completion): void {
    const before = head.slice(0, head.length - back) + insert
    const after = field.value.slice(head.length).replace(back > 0 ? /^\w*/ : '', '')
    flushSync(() => {
      close()
      onType(before + closing + after)
    })
    field.setSelectionRange(before.length, before.length)
    if (goesOn) suggest(field)
  }

  async function onKeyDown(event: KeyboardEvent<TextElement>): Promise<void> {
    const { key, ctrlKey, altKey, shiftKey, metaKey, nativeEvent, currentTarget } = event
    if (nativeEvent.isComposing) return
    if ((ctrlKey && key === ' ') || (altKey && key === 'ArrowDown')) {
      event.preventDefault()
      return suggest(currentTarget, true)
    }
    if (key === 'Escape') close()
    const move = { ArrowDown: 1, ArrowUp: -1, Enter: 0, Tab: 0, Escape: 0 }[key]
    if (!list || move === undefined || ctrlKey || shiftKey || metaKey) return
    event.preventDefault()
    event.stopPropagation()
    if (key === 'Escape') return
    if (move) return setList({ ...list, active: (list.active + move + list.items.length) % list.items.length })
    // Keys can outrun the list.
    const current = coming.current ? await coming.current : list
    const item = current?.items[current.active]
    if (current && item) put(current, item)
  }

  return {
    list,
    suggest,
    close,
    onKeyDown,
    accept: (item) => list && !coming.current && put(list, item),
    onSelect: () => list && !coming.current && headOf(list.field) !== list.head && close(),
  }
}
