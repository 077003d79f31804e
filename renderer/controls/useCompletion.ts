import { type KeyboardEvent, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { completeInSetting, type Typing } from '#shared/assist/assistant.ts'
import type { Completion } from '#shared/assist/expressions.ts'
import { spotAt } from '#shared/flow/file/settings-of.ts'
import type { KeyPath } from '#shared/value.ts'
import { surroundings } from './last-run.ts'

export type TextElement = HTMLInputElement | HTMLTextAreaElement

const MOST_LISTED = 50

interface List {
  field: TextElement
  /** What the field holds before the caret. */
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

/** What is left of a list while its word is typed on. It stands in until the next comes, since keys can outrun that. */
function narrowed(list: List, head: string): List | undefined {
  const [word = ''] = /\w*$/.exec(head) ?? []
  if (head.slice(0, head.length - word.length) !== list.head.replace(/\w*$/, '')) return undefined
  const placeIn = ({ label }: Completion): number => label.toLowerCase().indexOf(word.toLowerCase())
  const items = list.items
    .filter((item) => placeIn(item) >= 0)
    .sort((a, b) => Math.sign(placeIn(a)) - Math.sign(placeIn(b)))
    .map((item) => ({ ...item, back: item.back + head.length - list.head.length }))
  return items.some(({ label }) => label !== word) ? { ...list, head, items, active: 0 } : undefined
}

/** The list under a field with expressions, and its keys. */
export function useCompletion(path: KeyPath, isJson: boolean, onType: (text: string) => void): Completing {
  const [list, setList] = useState<List>()
  const latest = useRef(0)

  function close(): void {
    latest.current += 1
    setList(undefined)
  }

  async function suggest(field: TextElement, isAsked = false): Promise<void> {
    const number = ++latest.current
    const head = headOf(field)
    setList((shown) => shown && narrowed(shown, head))
    // The key is drawn first.
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))
    if (number !== latest.current) return
    const around = surroundings()
    const typing = typingIn(head, field.value.slice(head.length), isJson)
    const items = (await completeInSetting(spotAt(around.file, path), typing, around, isAsked)).slice(0, MOST_LISTED)
    if (number !== latest.current) return
    setList((shown) => {
      if (items.length === 0 || headOf(field) !== head) return undefined
      const movedTo = shown?.active ? shown.items[shown.active]?.label : undefined
      return {
        field,
        head,
        items,
        active: Math.max(
          0,
          items.findIndex(({ label }) => label === movedTo),
        ),
      }
    })
  }

  function put({ field, head }: List, { back, insert, closing = '', goesOn }: Completion): void {
    const before = head.slice(0, head.length - back) + insert
    const after = field.value.slice(head.length).replace(back > 0 ? /^\w*/ : '', '')
    flushSync(() => {
      close()
      onType(before + closing + after)
    })
    field.setSelectionRange(before.length, before.length)
    if (goesOn) void suggest(field)
  }

  function onKeyDown(event: KeyboardEvent<TextElement>): void {
    const { key, ctrlKey, altKey, shiftKey, metaKey, nativeEvent, currentTarget } = event
    if (nativeEvent.isComposing) return
    if ((ctrlKey && key === ' ') || (altKey && key === 'ArrowDown')) {
      event.preventDefault()
      void suggest(currentTarget, true)
      return
    }
    if (key === 'Escape') close()
    const move = { ArrowDown: 1, ArrowUp: -1, Enter: 0, Tab: 0, Escape: 0 }[key]
    if (!list || move === undefined || ctrlKey || shiftKey || metaKey) return
    event.preventDefault()
    event.stopPropagation()
    const item = list.items[list.active]
    if (move) setList({ ...list, active: (list.active + move + list.items.length) % list.items.length })
    else if (key !== 'Escape' && item) put(list, item)
  }

  return {
    list,
    suggest,
    close,
    onKeyDown,
    accept: (item) => list && put(list, item),
    onSelect: () => list && headOf(list.field) !== list.head && close(),
  }
}
