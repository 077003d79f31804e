import { MessageSquare } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { SlashCommand, Turn } from '#shared/chat.ts'
import { hasEnded } from '#shared/run/events.ts'
import { useCall } from '../core/api.ts'
import type { ChatRef } from '../core/open-chat.ts'
import { showSettings } from '../settings/sections.ts'
import { Button } from '../ui/Button.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { MessageBox } from './MessageBox.tsx'
import { draftKey, focusBox, keepDraft, useChat } from './store.ts'
import { TurnView } from './TurnView.tsx'

const TURNS_AT_ONCE = 30
const MOST_SUGGESTED = 4
const NO_TURNS: Turn[] = []

function Welcome({ place, commands }: { place: ChatRef; commands: SlashCommand[] }): ReactNode {
  const { settings } = useCall('settings.read', { workspace: place.workspace }, 'settings').data ?? {}
  const isBoxEmpty = useChat(({ drafts }) => !drafts[draftKey(place)]?.text)
  const suggested = commands.filter(({ problem }) => !problem).slice(0, MOST_SUGGESTED)
  function begin(name: string): void {
    keepDraft(place, { text: `/${name} `, entries: {} })
    focusBox()
  }
  const actions = (
    <div className="stack chat-welcome">
      <div className="row" style={{ visibility: isBoxEmpty ? undefined : 'hidden' }}>
        {suggested.map(({ name }) => (
          <Button key={name} className="mono" onClick={() => begin(name)}>
            /{name}
          </Button>
        ))}
      </div>
      {settings && !settings.model && (
        <Notice action={<Button onClick={() => showSettings('Models')}>Choose a model</Button>}>
          No model is set yet.
        </Notice>
      )}
    </div>
  )
  return (
    <Empty icon={MessageSquare} title="Ask the agent, or run a workflow" action={actions}>
      The agent can use this workspace’s files and workflows. Type / and a name to run one yourself.
    </Empty>
  )
}

function Turns({ place, turns }: { place: ChatRef; turns: Turn[] }): ReactNode {
  const [from, setFrom] = useState(() =>
    turns.findIndex(({ status }, index) => !hasEnded(status) || index >= turns.length - TURNS_AT_ONCE),
  )
  const scroller = useRef<HTMLElement>(null)
  const latest = turns.at(-1)?.run
  useEffect(() => {
    // Its column is reversed, so 0 is the end, and it stays there by itself as text comes.
    if (latest) scroller.current?.scrollTo({ top: 0 })
  }, [latest])
  return (
    <Scrolling ref={scroller} className="chat-scroll" aria-label="Conversation">
      <div className="chat-column" role="log">
        {from > 0 && <Button onClick={() => setFrom(Math.max(0, from - TURNS_AT_ONCE))}>Show earlier messages</Button>}
        {turns.slice(from).map((turn) => (
          <TurnView key={turn.run} place={place} turn={turn} isLatest={turn.run === latest} />
        ))}
      </div>
    </Scrolling>
  )
}

export function Conversation(place: ChatRef): ReactNode {
  const { workspace, chat } = place
  const { data: commands } = useCall('chats.commands', { workspace }, 'workflows')
  const { data: turns = NO_TURNS, error } = useCall('chats.turns', { chat: chat ?? '' }, 'runs')
  useEffect(() => useChat.setState({ turns }), [turns])
  return (
    <div className="chat">
      {error && <Notice tone="error">{error}</Notice>}
      {chat === null && <Welcome place={place} commands={commands ?? []} />}
      {turns.length > 0 && <Turns key={chat} place={place} turns={turns} />}
      <MessageBox place={place} commands={commands} isAnswering={turns.some(({ status }) => status === 'running')} />
    </div>
  )
}
