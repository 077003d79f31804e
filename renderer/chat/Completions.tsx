import { FileText, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SlashCommand } from '#shared/chat.ts'

/** Those whose names begin with what follows the slash, and then those that hold it. None once the name is over. */
export function completionsOf(text: string, commands: readonly SlashCommand[]): SlashCommand[] {
  const typed = /^\/([^\s/]*)$/.exec(text)?.[1]?.toLowerCase()
  if (typed === undefined) return []
  const rank = ({ name }: SlashCommand): number => Number(name === typed) + Number(name.startsWith(typed))
  return commands.filter(({ name }) => name.includes(typed)).sort((a, b) => rank(b) - rank(a))
}

interface CompletionsProps {
  id: string
  found: SlashCommand[]
  active: number
  onPick(command: SlashCommand): void
}

export function Completions({ id, found, active, onPick }: CompletionsProps): ReactNode {
  return (
    <div id={id} className="menu chat-completions" role="listbox" aria-label="Workflows and commands">
      {found.map((command, index) => {
        const { name, kind, description, problem } = command
        const Icon = kind === 'workflow' ? Workflow : FileText
        return (
          <button
            key={name}
            id={`${id}-${index}`}
            ref={(option) => void (index === active && option?.scrollIntoView({ block: 'nearest' }))}
            type="button"
            role="option"
            tabIndex={-1}
            className="menu-item"
            aria-selected={index === active}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => onPick(command)}
          >
            <Icon />
            <span className="mono figures">/{name}</span>
            <span className={`grow one-line ${problem ? 'is-error' : 'muted'}`}>{problem ?? description}</span>
          </button>
        )
      })}
    </div>
  )
}
