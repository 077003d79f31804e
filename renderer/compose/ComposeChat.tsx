import { ArrowUp, Sparkles, Square } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react'
import { LEFT_OPEN, type Turn } from '#shared/api/compose.ts'
import { Button } from '../ui/Button.tsx'
import { Field } from '../ui/Field.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { ComposeErrorNotice, NoModel, Working } from './parts.tsx'
import { type Subject, send, stop, update, useSession } from './sessions.ts'

export const DESCRIBING = {
  label: 'What should it do?',
  placeholder: 'Read this week’s notes, write a one-page brief, ask me to approve it, and save it under briefs/.',
}
const CHANGING = { label: 'Ask for a change', placeholder: 'Ask me before anything is saved.' }
const ANSWERING = { label: 'Your answer', placeholder: 'Or say it in your own words' }

function TurnMessage({ kind, text }: Turn): ReactNode {
  if (kind === 'user') return <p className="compose-mine">{text}</p>
  return (
    <p className="compose-theirs">
      <Sparkles role="img" aria-hidden={false} aria-label="The composer" />
      {text}
    </p>
  )
}

/** The conversation, and the box that adds to it. */
export function ComposeChat({ subject, hasModel }: { subject: Subject; hasModel: boolean }): ReactNode {
  const { turns, typed, answers, draft, pending, trouble: error } = useSession(subject)
  const box = useRef<HTMLTextAreaElement>(null)
  const log = useRef<HTMLElement>(null)
  useEffect(() => {
    log.current?.scrollTo(0, log.current.scrollHeight)
  }, [turns, pending, error])

  const { label, placeholder } = answers ? ANSWERING : draft || subject.name ? CHANGING : DESCRIBING
  // A button that was pressed goes away, and would take the focus with it.
  function say(words: string): void {
    box.current?.focus()
    if (hasModel) void send(subject, words)
  }
  function sendOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    say(typed)
  }

  return (
    <div className="compose-talk">
      <Scrolling
        ref={log}
        className="compose-log"
        role="log"
        aria-label="Conversation"
        hidden={turns.length === 0 && !pending && !error}
      >
        {[...turns.entries()].map(([place, turn]) => (
          <TurnMessage key={place} {...turn} />
        ))}
        {answers && !pending && (
          <fieldset className="compose-answers" aria-label="Suggested answers">
            {answers.map((answer) => (
              <Button key={answer} onClick={() => say(answer)}>
                {answer}
              </Button>
            ))}
            <Button look="quiet" onClick={() => say(LEFT_OPEN)}>
              Leave it open
            </Button>
          </fieldset>
        )}
        {pending && <TurnMessage kind="user" text={pending.words} />}
        {pending && <Working id={pending.id} />}
        {error && <ComposeErrorNotice {...error} onRetry={() => say(typed || error.words)} />}
      </Scrolling>
      {!hasModel && <NoModel />}
      <Field label={label}>
        {(labelling) => (
          <div className="compose-box">
            <textarea
              {...labelling}
              ref={box}
              className="input tall"
              data-own-undo
              readOnly={pending !== undefined}
              value={pending ? '' : typed}
              placeholder={pending ? undefined : placeholder}
              onChange={(event) => update(subject, { typed: event.target.value })}
              onKeyDown={sendOnEnter}
            />
            {pending ? (
              <Button
                icon={Square}
                onClick={() => {
                  stop(subject)
                  box.current?.focus()
                }}
              >
                Stop
              </Button>
            ) : (
              <Button
                look={draft ? 'plain' : 'primary'}
                icon={ArrowUp}
                disabled={!hasModel || !typed.trim()}
                onClick={() => say(typed)}
              >
                Send
              </Button>
            )}
          </div>
        )}
      </Field>
    </div>
  )
}
