import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { chatId } from '#shared/telegram.ts'
import { toText } from '#shared/value.ts'
import { addConnection } from '../connections/ConnectionDialog.tsx'
import { ChatFinder } from '../controls/ChatFinder.tsx'
import { call, useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/choices.tsx'
import { overThisDialog } from '../ui/dialogs.tsx'
import { Field, Problems } from '../ui/Field.tsx'
import { WordList } from '../ui/WordList.tsx'
import type { FormProps } from './draft.ts'

const NOT_AN_ID = 'A chat’s id is a number, such as 123456789. Use Find the chat.'

/** For a kind that is named after its app. */
export function BotFields({ kind, draft }: FormProps): ReactNode {
  const workspace = useWorkspace()
  const [connection, chats] = [draft.bind(kind, 'connection'), draft.bind(kind, 'chats')]
  const name = toText(connection.value ?? '')
  const ids = [chats.value ?? []].flat().map(toText)
  const setIds = (next: string[]): void => chats.set(next.length > 0 ? next.map(Number) : undefined)
  const listings = useCall('connections.list', { workspace }, 'workflows').data ?? []
  const bots = listings.filter(({ written }) => written?.app === kind).map((bot) => bot.name)
  const choices = ['', ...bots].map((value) => ({ value, label: value || 'Choose…' }))
  return (
    <>
      <Field
        label="Bot"
        help="Make one with @BotFather in Telegram, which gives you its token."
        problems={connection.problems.map(() => ({ message: 'Choose the bot’s connection, or add a new one.' }))}
      >
        {(labelling) => (
          <div className="row">
            <div className="field grow">
              <Select
                {...labelling}
                value={name}
                choices={choices}
                onChange={(next) => connection.set(next || undefined)}
              />
            </div>
            <Button
              icon={Plus}
              aria-label="New connection"
              onClick={() => overThisDialog(() => addConnection('api', connection.set, { app: kind }))}
            >
              New
            </Button>
          </div>
        )}
      </Field>
      <WordList
        label="Chats"
        help="Anyone can write to a bot. Only messages in these chats start a run."
        placeholder="A chat’s id"
        words={ids}
        problems={chats.problems.map(() => ({ message: ids.length > 0 ? NOT_AN_ID : 'Add at least one chat.' }))}
        faultOf={(typed) => (chatId.safeParse(typed).success ? undefined : NOT_AN_ID)}
        onChange={setIds}
      />
      {name && (
        <ChatFinder
          key={name}
          find={() => call('connections.chats', { workspace, name })}
          chosen={ids}
          onChoose={(id) => setIds([...ids, id])}
        />
      )}
      {connection.problems.length + chats.problems.length === 0 && <Problems problems={draft.bind(kind).problems} />}
    </>
  )
}
