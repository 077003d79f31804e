import { type ReactNode, useState } from 'react'
import { NTFY_SERVER, type PhoneSettings, phoneSettings } from '#shared/phone.ts'
import { explainIssue } from '#shared/schema/schemas.ts'
import type { JsonObject } from '#shared/value.ts'
import { ChatFinder } from '../controls/ChatFinder.tsx'
import { call } from '../core/api.ts'
import { useSaveSecret } from '../secrets/useSaveSecret.ts'
import { Segments } from '../ui/choices.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { changeSetting } from './change.ts'

const WAYS = [
  { value: 'ntfy', label: 'ntfy' },
  { value: 'bot', label: 'Telegram' },
] as const

/** Each has its own, so that one's token is never sent to the other. */
export const PHONE_SECRETS = { ntfy: 'phone_ntfy', bot: 'phone_telegram' }

function randomTopic(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(20))
  return `stepwell-${Array.from(bytes, (byte) => 'abcdefghijkmnpqrstuvwxyz23456789'[byte % 32]).join('')}`
}

function filledIn(values: Record<string, string | undefined>): JsonObject {
  return Object.fromEntries(Object.entries(values).flatMap(([key, text]) => (text?.trim() ? [[key, text.trim()]] : [])))
}

interface PhoneDialogProps {
  phone: PhoneSettings | undefined
  onSaved(): void
  onClose(): void
}

export function PhoneDialog({ phone, onSaved, onClose }: PhoneDialogProps): ReactNode {
  const { ntfy, telegram, details } = phone ?? {}
  const [way, setWay] = useState<keyof typeof PHONE_SECRETS>(telegram ? 'bot' : 'ntfy')
  const [topic, setTopic] = useState(() => ({
    topic: ntfy?.topic ?? randomTopic(),
    server: ntfy?.server ?? '',
    token: '',
  }))
  const [bot, setBot] = useState({ token: '', chat: telegram?.chat ?? '' })
  const { action, saveSecret } = useSaveSecret('Save and test')
  const keptToken =
    way === 'bot' ? telegram?.token : topic.server.trim() === (ntfy?.server ?? '') ? ntfy?.token : undefined

  async function save(): Promise<void> {
    const [key, typed] = [PHONE_SECRETS[way], (way === 'bot' ? bot : topic).token.trim()]
    const token = typed ? `{secrets:${key}}` : keptToken
    if (way === 'bot' && !token) throw new Error('Paste the bot’s token.')
    if (way === 'bot' && !bot.chat.trim()) throw new Error('Fill in the chat, or use Find the chat.')
    if (way === 'ntfy' && !topic.topic.trim()) throw new Error('Fill in the topic.')
    const chosen: JsonObject =
      way === 'bot' ? { telegram: filledIn({ ...telegram, ...bot, token }) } : { ntfy: filledIn({ ...topic, token }) }
    const [issue] = phoneSettings.safeParse(chosen).error?.issues ?? []
    if (issue) throw new Error(explainIssue(issue).message)
    if (typed) await saveSecret({ key, value: typed })
    await changeSetting(['phone'], { ...chosen, ...(details && { details }) })
    onSaved()
  }

  const token = { look: 'secret', placeholder: keptToken && 'As it is' } as const
  return (
    <FormDialog title="Tasks and failures on your phone" action={action} onSubmit={save} onClose={onClose}>
      <div className="row">
        <span className="field-label">Through</span>
        <Segments label="Through" value={way} choices={WAYS} onChange={setWay} />
      </div>
      {way === 'ntfy' ? (
        <TextFields
          fields={{
            topic: {
              label: 'Topic',
              help: 'Subscribe to it in the ntfy app. Whoever knows it can answer your tasks, so keep it hard to guess.',
            },
            server: { label: 'Server', placeholder: NTFY_SERVER },
            token: { ...token, label: 'Access token', help: 'Only if the server asks for a login.' },
          }}
          typed={topic}
          onChange={setTopic}
        />
      ) : (
        <>
          <TextFields
            fields={{
              token: {
                ...token,
                label: 'Bot’s token',
                help: 'Make a bot with @BotFather in Telegram, which gives you this.',
              },
              chat: { label: 'Chat', placeholder: 'Its id', help: 'Everyone in this chat can answer your tasks.' },
            }}
            typed={bot}
            onChange={setBot}
          />
          <ChatFinder
            find={() => call('phone.chats', { token: bot.token.trim() || undefined })}
            chosen={[]}
            onChoose={(chat) => setBot({ ...bot, chat })}
          />
        </>
      )}
    </FormDialog>
  )
}
