import { Search } from 'lucide-react'
import type { KeyboardEvent, ReactNode } from 'react'
import './search-field.css'

interface SearchFieldProps {
  label: string
  value: string
  onChange(value: string): void
  onEnter?(): void
}

/** Escape empties it. */
export function SearchField({ label, value, onChange, onEnter }: SearchFieldProps): ReactNode {
  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Escape') onChange('')
    if (event.key !== 'Enter' || !onEnter) return
    // Or it would press the button of a dialog that it opens.
    event.preventDefault()
    onEnter()
  }
  return (
    <div className="search-field">
      <Search />
      <input
        type="search"
        className="input"
        aria-label={label}
        placeholder="Search"
        data-own-undo
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
      />
    </div>
  )
}
