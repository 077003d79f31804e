import { type KeyboardEvent, type ReactNode, useId, useState } from 'react'
import { useCall } from '../api.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { availableCommands, commandProps } from './commands.ts'
import { openWorkflow } from './navigation.ts'
import { useWorkspace } from './place.ts'

interface Entry {
  label: string
  keys?: string
  onClick(): void
}

function matching(entries: Entry[], typed: string): Entry[] {
  const words = typed.toLowerCase().trim()
  const starts = ({ label }: Entry): number => Number(label.toLowerCase().startsWith(words))
  return entries
    .filter(({ label }) => words.split(/\s+/).every((word) => label.toLowerCase().includes(word)))
    .sort((a, b) => starts(b) - starts(a))
}

function reveal(option: HTMLElement | null): void {
  option?.scrollIntoView({ block: 'nearest' })
}

export function CommandPalette({ onClose }: { onClose(): void }): ReactNode {
  const { data: workflows = [] } = useCall('workflows.list', { workspace: useWorkspace() })
  const [{ typed, active }, setSearch] = useState({ typed: '', active: 0 })
  const id = useId()
  const commands = availableCommands().filter((command) => command !== 'view.commands')
  const openers = workflows.map(({ workflow }) => ({
    label: `Open /${workflow}`,
    onClick: () => openWorkflow(workflow),
  }))
  const found = matching([...commands.map(commandProps), ...openers], typed)

  function choose(entry: Entry | undefined): void {
    if (!entry) return
    onClose()
    // Once the dialog has let go of the focus.
    setTimeout(entry.onClick)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (event.nativeEvent.isComposing || (!move && event.key !== 'Enter')) return
    event.preventDefault()
    if (move) setSearch({ typed, active: (active + move + found.length) % Math.max(1, found.length) })
    else choose(found[active])
  }

  return (
    <Dialog title="Commands" onClose={onClose}>
      <input
        className="input"
        role="combobox"
        aria-label="Find a command or a workflow"
        placeholder="Find a command or a workflow"
        aria-expanded
        aria-controls={id}
        aria-activedescendant={`${id}-${active}`}
        value={typed}
        onChange={(event) => setSearch({ typed: event.target.value, active: 0 })}
        onKeyDown={onKeyDown}
      />
      <div id={id} className="command-list" role="listbox" aria-label="Commands">
        {found.map((entry, index) => (
          <button
            key={entry.label}
            id={`${id}-${index}`}
            ref={index === active ? reveal : undefined}
            type="button"
            role="option"
            tabIndex={-1}
            className="menu-item"
            aria-selected={index === active}
            onClick={() => choose(entry)}
          >
            <span className="grow one-line">{entry.label}</span>
            <kbd className="muted">{entry.keys}</kbd>
          </button>
        ))}
        {found.length === 0 && <p className="muted">Nothing here has those words.</p>}
      </div>
    </Dialog>
  )
}
