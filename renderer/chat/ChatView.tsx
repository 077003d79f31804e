import { type ReactNode, useEffect } from 'react'
import { call, useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { openChat, useOpenChats } from '../core/open-chat.ts'
import { AgentSelect } from '../settings/ActiveAgent.tsx'
import { ChatList, ChatMenu } from './ChatList.tsx'
import { Conversation } from './Conversation.tsx'
import './chat.css'

function AgentChoice({ workspace }: { workspace: string }): ReactNode {
  const { data } = useCall('settings.read', { workspace }, 'settings')
  return (
    data?.settings && (
      <div className="row chat-agent">
        <label className="muted" htmlFor="chat-agent">
          Agent
        </label>
        <AgentSelect {...data} labelling={{ id: 'chat-agent' }} />
      </div>
    )
  )
}

export default function ChatView(): ReactNode {
  const workspace = useWorkspace()
  const chat = useOpenChats((open) => open[workspace])
  const { data: chats } = useCall('chats.list', { workspace }, 'runs')
  useEffect(() => {
    if (chat !== undefined) return
    void call('chats.latest', { workspace }).then((latest) => {
      if (useOpenChats.getState()[workspace] === undefined) openChat({ workspace, chat: latest })
    })
  }, [workspace, chat])
  if (!chats || chat === undefined) return null
  const listing = chats.find(({ id }) => id === chat)
  return (
    <div className="split">
      <ChatList workspace={workspace} chats={chats} open={chat} />
      <div className="grow" data-drop-area>
        <header className="bar">
          <h2 className="one-line">{chat === null ? 'New conversation' : listing?.title}</h2>
          {listing && <ChatMenu chat={listing} />}
          <span className="grow" />
          <AgentChoice workspace={workspace} />
        </header>
        <Conversation workspace={workspace} chat={chat} />
      </div>
    </div>
  )
}
