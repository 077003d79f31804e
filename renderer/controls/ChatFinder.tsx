import { Plus, Search } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import type { BotChats } from '#shared/telegram.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'

const ASK_EVERY_MS = 1500
const MOST_SHOWN = 6

interface ChatFinderProps {
  find(): Promise<BotChats>
  /** The ids that need not be offered. */
  chosen: readonly string[]
  onChoose(id: string): void
}

/** Learns a Telegram chat's id from a message that the person sends to the bot. */
export function ChatFinder({ find, chosen, onChoose }: ChatFinderProps): ReactNode {
  const [isLooking, setLooking] = useState(false)
  const [{ found, fault }, setAnswer] = useState<{ found?: BotChats; fault?: string }>({})
  const ask = useEffectEvent(find)

  useEffect(() => {
    if (!isLooking) return
    let isWanted = true
    let timer: ReturnType<typeof setTimeout> | undefined
    async function look(): Promise<void> {
      const answer = await ask().then(
        (chats) => ({ found: chats }),
        (error: unknown) => ({ fault: messageOf(error) }),
      )
      if (!isWanted) return
      setAnswer(answer)
      if ('fault' in answer) setLooking(false)
      else timer = setTimeout(look, ASK_EVERY_MS)
    }
    void look()
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [isLooking])

  function toggle(): void {
    setAnswer({})
    setLooking(!isLooking)
  }

  const offered = found?.chats.filter(({ id }) => !chosen.includes(id)).slice(0, MOST_SHOWN) ?? []
  return (
    <div className="field">
      <div className="row">
        <Button icon={isLooking ? undefined : Search} onClick={toggle}>
          {isLooking ? 'Stop looking' : 'Find the chat'}
        </Button>
        <span className="row muted" role="status">
          {isLooking && <StatusGlyph status="running" />}
          {found && `In Telegram, send any message to @${found.bot}.`}
        </span>
      </div>
      {offered.map(({ id, name }) => (
        <div key={id} className="row">
          <span className="grow one-line">{name}</span>
          <span className="muted mono">{id}</span>
          <Button
            icon={Plus}
            aria-label={`Use ${name || id}`}
            onClick={({ currentTarget }) => {
              // The button goes, and would take the focus with it.
              currentTarget.closest('.field')?.querySelector('button')?.focus()
              onChoose(id)
              toggle()
            }}
          >
            Use it
          </Button>
        </div>
      ))}
      {fault && <Notice tone="error">{fault}</Notice>}
    </div>
  )
}
