import { ArrowUp, CircleStop } from 'lucide-react'
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react'
import { ATTACHED, type ChatDraft, draftText, type SlashCommand, splitSlash } from '#shared/chat.ts'
import { messageOf } from '#shared/errors.ts'
import { filesIn } from '#shared/files/record.ts'
import { entryIn, entryKey, readEntries } from '#shared/schema/input-entries.ts'
import { openWorkflow } from '../core/navigation.ts'
import type { ChatRef } from '../core/open-chat.ts'
import { dropOn, dropZoneAt } from '../files/drops.ts'
import { FileInput } from '../files/FileInput.tsx'
import { uploadsArrived } from '../files/uploading.ts'
import { InputControl } from '../runs/InputControl.tsx'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Completions, completionsOf } from './Completions.tsx'
import { draftKey, focusBox, keepDraft, loadDraft, NO_DRAFT, sendDraft, stopAnswering, useChat } from './store.ts'

interface MessageBoxProps {
  place: ChatRef
  commands: SlashCommand[] | undefined
  isAnswering: boolean
}

/** What was wrong with a message, which holds for as long as the box is not touched. */
interface Refused {
  draft: ChatDraft
  error?: string
  faults?: ReadonlyMap<string, string>
}

export function MessageBox({ place, commands = [], isAnswering }: MessageBoxProps): ReactNode {
  const { workspace, chat } = place
  const kept = useChat(({ drafts }) => drafts[draftKey(place)])
  const focusings = useChat((state) => state.focusings)
  const draft = kept ?? NO_DRAFT
  const { text, entries } = draft
  const [refused, setRefused] = useState<Refused>()
  const [list, setList] = useState({ active: 0, isClosed: false })
  const isSending = useRef(false)
  const form = useRef<HTMLFormElement>(null)
  const box = useRef<HTMLTextAreaElement>(null)
  const listId = useId()

  useEffect(() => void loadDraft({ workspace, chat }), [workspace, chat])
  useEffect(() => box.current?.focus(), [focusings])
  useEffect(() => {
    if (refused?.faults) form.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus()
  }, [refused])

  const found = list.isClosed ? [] : completionsOf(text, commands)
  const named = commands.find(({ name }) => name === splitSlash(text)?.name)
  const fields = found.length === 0 ? (named?.inputs ?? []) : []
  const { error, faults } = refused?.draft === draft ? refused : ({} as Partial<Refused>)

  const isEmpty = draftText(draft).trim() === ''

  function type(typed: string): void {
    keepDraft(place, { entries, text: typed })
    setList({ active: 0, isClosed: false })
  }

  async function send(): Promise<void> {
    if (isSending.current || isAnswering || isEmpty) return
    setList({ active: 0, isClosed: true })
    isSending.current = true
    let sent = draft
    try {
      if (!(await uploadsArrived())) return
      sent = useChat.getState().drafts[draftKey(place)] ?? draft
      const read = readEntries(named?.inputs ?? [], sent.entries)
      if (read.faults.size > 0) return setRefused({ draft: sent, faults: read.faults })
      await sendDraft(place, { text, entries: sent.entries }, read.inputs)
      box.current?.focus()
    } catch (cause) {
      setRefused({ draft: sent, error: messageOf(cause) })
    } finally {
      isSending.current = false
    }
  }

  function onPaste(event: ClipboardEvent): void {
    const { files, types } = event.clipboardData
    const zone = dropZoneAt(event.target)
    // Cells that are copied from a sheet come as a picture too.
    if (!zone || files.length === 0 || types.includes('text/plain')) return
    event.preventDefault()
    dropOn(zone, files)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, nativeEvent } = event
    if (nativeEvent.isComposing || shiftKey) return
    const active = found[list.active]
    const move = { ArrowDown: 1, ArrowUp: -1 }[key]
    // A name that is typed in full, and needs nothing more, runs at once.
    const isWhole = active === named && named?.inputs.length === 0
    if (active && move) setList({ ...list, active: (list.active + move + found.length) % found.length })
    else if (active && (key === 'Tab' || (key === 'Enter' && !isWhole))) type(`/${active.name} `)
    else if (active && key === 'Escape') setList({ active: 0, isClosed: true })
    else if (key === 'Enter') void send()
    else return
    event.preventDefault()
  }

  return (
    <form
      ref={form}
      className="chat-column chat-foot"
      noValidate
      onSubmit={(event) => {
        event.preventDefault()
        void send()
      }}
    >
      {error && (
        <Notice
          tone="error"
          action={
            named?.kind === 'workflow' &&
            named.problem && <Button onClick={() => openWorkflow(named.name)}>Open the workflow</Button>
          }
        >
          {error}
        </Notice>
      )}
      <div className="sheet chat-box">
        {found.length > 0 && (
          <Completions id={listId} found={found} active={list.active} onPick={({ name }) => type(`/${name} `)} />
        )}
        <textarea
          ref={box}
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={found.length > 0 ? listId : undefined}
          aria-activedescendant={found.length > 0 ? `${listId}-${list.active}` : undefined}
          placeholder="Write a message, or / to run a workflow"
          readOnly={!kept}
          value={text}
          onChange={(event) => type(event.target.value)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        {fields.length > 0 && (
          <fieldset className="chat-inputs" aria-label={`Inputs of /${named?.name}`}>
            {fields.map((field) => (
              <InputControl
                key={field.name}
                field={field}
                entry={entryIn(entries, field)}
                fault={faults?.get(field.name)}
                onChange={(entry) => keepDraft(place, { text, entries: { ...entries, [entryKey(field)]: entry } })}
              />
            ))}
          </fieldset>
        )}
        <div className="row chat-send">
          <FileInput
            key={draftKey(place)}
            files={filesIn(entries[ATTACHED])}
            takesMany
            isFolded
            onChange={(files) => keepDraft(place, { text, entries: { ...entries, [ATTACHED]: files } })}
          />
          <span className="field-help grow one-line">
            {named?.description || 'Enter sends, and Shift+Enter begins a new line.'}
          </span>
          {isAnswering ? (
            <Button key="stop" icon={CircleStop} onClick={() => stopAnswering().then(focusBox)}>
              Stop
            </Button>
          ) : (
            <Button key="send" type="submit" look="primary" icon={ArrowUp} disabled={isEmpty}>
              Send
            </Button>
          )}
        </div>
      </div>
    </form>
  )
}
