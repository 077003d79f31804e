import { Fragment, type KeyboardEvent, type ReactNode, useId, useState } from 'react'
import { flushSync } from 'react-dom'
import './finder.css'

export interface Findable {
  key: string
  label: string
  icon?: ReactNode
  /** A muted line under the label. It is searched too. */
  detail?: string
  /** Stands at the far end, as a shortcut does. */
  aside?: string
  /** Heads the entries that share it, until something is typed. */
  group?: string
  /** Further words to find it by. */
  words?: string
  /** One of very many. It is listed only once something is typed, and gives way to another's label or keyword. */
  isMinor?: boolean
  choose(): void
}

const MOST_LISTED = 100

/** Those with every typed word, first the ones whose label has them. */
export function matching<Entry extends Findable>(entries: readonly Entry[], typed: string): Entry[] {
  const phrase = typed.toLowerCase().trim()
  const wanted = phrase.split(/\s+/)
  const hasAll = (text: string): boolean => wanted.every((word) => text.includes(word))
  const ranked = entries.map((entry) => {
    const [label, words] = [entry.label.toLowerCase(), entry.words?.toLowerCase() ?? '']
    const all = `${label} ${entry.detail?.toLowerCase() ?? ''} ${words}`
    const isKeyword = ` ${words} `.includes(` ${phrase} `)
    const ways = [label === phrase, label.startsWith(phrase), hasAll(label), isKeyword, hasAll(words), hasAll(all)]
    const rank = entry.isMinor && phrase === '' ? -1 : ways.indexOf(true)
    return { entry, rank: entry.isMinor && rank >= 0 ? rank + 2.5 : rank }
  })
  return ranked
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry)
}

export function reveal(option: HTMLElement | null): void {
  option?.scrollIntoView({ block: 'nearest' })
}

interface FinderProps {
  label: string
  entries: readonly Findable[]
  onClose(): void
  /** Notes under the list, such as why it is empty. */
  children?: ReactNode
}

/** A search field over a list, worked with the arrows and Enter. */
export function Finder({ label, entries, onClose, children }: FinderProps): ReactNode {
  const [{ typed, active }, setSearch] = useState({ typed: '', active: 0 })
  const id = useId()
  const all = matching(entries, typed)
  const found = all.slice(0, MOST_LISTED)

  function choose(entry: Findable | undefined): void {
    if (!entry) return
    // The dialog lets go of the focus first, and no key that follows falls between the two.
    flushSync(onClose)
    entry.choose()
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (event.nativeEvent.isComposing || (!move && event.key !== 'Enter')) return
    event.preventDefault()
    if (move) setSearch({ typed, active: (active + move + found.length) % Math.max(1, found.length) })
    else choose(found[active])
  }

  return (
    <div className="finder">
      <input
        className="input"
        role="combobox"
        aria-label={label}
        placeholder={label}
        aria-expanded={found.length > 0}
        aria-controls={id}
        aria-activedescendant={found.length > 0 ? `${id}-${active}` : undefined}
        value={typed}
        onChange={(event) => setSearch({ typed: event.target.value, active: 0 })}
        onKeyDown={onKeyDown}
      />
      <div id={id} role="listbox" aria-label="Found" hidden={found.length === 0} tabIndex={-1}>
        {found.map((entry, index) => (
          <Fragment key={entry.key}>
            {!typed && entry.group !== found[index - 1]?.group && (
              <div className="eyebrow" aria-hidden>
                {entry.group}
              </div>
            )}
            <button
              id={`${id}-${index}`}
              ref={index === active ? reveal : undefined}
              type="button"
              role="option"
              tabIndex={-1}
              className="menu-item"
              aria-selected={index === active}
              onClick={() => choose(entry)}
            >
              {entry.icon}
              <span className="grow">
                <span className="one-line">{entry.label}</span>
                {entry.detail && <small className="one-line">{entry.detail}</small>}
              </span>
              {entry.aside && <kbd className="muted">{entry.aside}</kbd>}
            </button>
          </Fragment>
        ))}
      </div>
      {all.length === 0 && (entries.length > 0 || !children) && <p className="muted">Nothing here has those words.</p>}
      {all.length > found.length && <p className="muted">Type more to find the other {all.length - found.length}.</p>}
      {children}
    </div>
  )
}
