import { Ellipsis, Pencil, SquarePen, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ChatListing } from '#shared/chat.ts'
import { announce, call } from '../core/api.ts'
import { commandProps } from '../core/commands.ts'
import { openChat } from '../core/open-chat.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { confirmLoss } from '../ui/confirm.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { shortMoment } from '../ui/time.ts'
import { VirtualList } from '../ui/VirtualList.tsx'
import { newChat } from './store.ts'

function RenameDialog({ chat: { id, title }, onClose }: { chat: ChatListing; onClose(): void }): ReactNode {
  const [typed, setTyped] = useState({ title })
  async function rename(): Promise<void> {
    await call('chats.rename', { chat: id, ...typed })
    announce({ topic: 'runs' })
  }
  return (
    <FormDialog title="Rename the conversation" action="Rename" onSubmit={rename} onClose={onClose}>
      <TextFields fields={{ title: { label: 'Name' } }} typed={typed} onChange={setTyped} />
    </FormDialog>
  )
}

function askToDelete({ id, title, status }: ChatListing): void {
  confirmLoss({
    title: 'Delete the conversation?',
    action: 'Delete',
    warning: (
      <p className="chat-words">
        “{title}” is removed{status && `, and the run that is ${status} in it is stopped`}. The receipts of its turns
        stay in Runs, with what was said.
      </p>
    ),
    async run() {
      await call('chats.delete', { chat: id })
      newChat()
      announce({ topic: 'runs' })
    },
  })
}

export function ChatMenu({ chat }: { chat: ChatListing }): ReactNode {
  return (
    <Menu
      align="start"
      trigger={<Button look="quiet" className="icon" icon={Ellipsis} aria-label="More for this conversation" />}
    >
      <MenuItem icon={Pencil} onSelect={() => openDialog((close) => <RenameDialog chat={chat} onClose={close} />)}>
        Rename
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={() => askToDelete(chat)}>
        Delete
      </MenuItem>
    </Menu>
  )
}

interface ChatListProps {
  workspace: string
  chats: ChatListing[]
  open: string | null
}

export function ChatList({ workspace, chats, open }: ChatListProps): ReactNode {
  return (
    <div>
      <header className="bar">
        <h1 className="grow">Chat</h1>
        <IconButton icon={SquarePen} {...commandProps('chat.new')} />
      </header>
      {chats.length === 0 && <p className="muted chat-none">Your conversations in this workspace are kept here.</p>}
      <VirtualList label="Conversations" count={chats.length} rowHeight={40}>
        {(index) => {
          const chat = chats[index]
          return (
            chat && (
              <button
                type="button"
                className="pick"
                aria-current={chat.id === open}
                onClick={() => openChat({ workspace, chat: chat.id })}
              >
                <strong className="grow one-line">{chat.title}</strong>
                {chat.status && <StatusGlyph status={chat.status} />}
                <small className="figures">{shortMoment(chat.updated)}</small>
              </button>
            )
          )
        }}
      </VirtualList>
    </div>
  )
}
