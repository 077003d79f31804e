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
  function onKeyDown({ key, nativeEvent }: KeyboardEvent): void {
    if (nativeEvent.isComposing) return
    if (key === 'Escape') onChange('')
    else if (key === 'Enter') onEnter?.()
  }
  return (
    <div className="search-field">
      <Search />
      <input
        type="search"
        className="input"
        aria-label={label}
        placeholder="Search"
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
      />
    </div>
  )
}
