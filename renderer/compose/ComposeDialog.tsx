import { type ReactNode, useState } from 'react'
import { formatSpent } from '#shared/run/usage.ts'
import { analyseInWorker } from '../core/analysis-client.ts'
import { announce, call } from '../core/api.ts'
import { setText, undo, useEditor } from '../core/editor-store.ts'
import { openWorkflow } from '../core/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import { toast, toastError } from '../ui/toasts.tsx'
import { ComposeChat } from './ComposeChat.tsx'
import { DraftView } from './DraftView.tsx'
import { useComposerModel } from './parts.tsx'
import { forget, type Session, type Subject, send, startOver, stop, useSession } from './sessions.ts'

type Draft = NonNullable<Session['draft']>

const AGAIN = 'I have edited the workflow since. Make the same change to it as it is now.'

async function openOnCanvas(subject: Subject, { name, text }: Draft): Promise<void> {
  const kept = await call('compose.keep', { workspace: subject.workspace, name, text })
  forget(subject)
  announce({ topic: 'workflows' })
  await openWorkflow(kept)
}

async function apply(subject: Subject, { name, text, before }: Draft): Promise<void> {
  const { file, info, layout: old } = useEditor.getState()
  const { layout } = await analyseInWorker({ name, text, info, placed: {} })
  if (useEditor.getState().text !== before) throw new Error('The workflow has just changed. Draft it again.')
  setText(text)
  // Steps with no position of their own make room for new ones, unless undo could bring one back under another.
  if (Object.keys(old).every((key) => Object.hasOwn(layout, key))) useEditor.setState({ layout })
  forget(subject)
  const isLatest = (): boolean => useEditor.getState().file === file && useEditor.getState().text === text
  toast({
    message: 'The change is made, and not yet saved.',
    action: { label: 'Undo', run: () => isLatest() && undo() },
  })
}

export function ComposeDialog({ subject, onClose }: { subject: Subject; onClose(): void }): ReactNode {
  const { turns, draft, usage, pending } = useSession(subject)
  const model = useComposerModel()
  const [isTaking, setTaking] = useState(false)
  const isNew = subject.name === undefined
  const isStale = useEditor(({ text }) => !isNew && draft !== undefined && draft.before !== text)

  function close(): void {
    stop(subject)
    onClose()
  }
  async function take(taken: Draft): Promise<void> {
    setTaking(true)
    try {
      await (isNew ? openOnCanvas(subject, taken) : apply(subject, taken))
      onClose()
    } catch (error) {
      toastError(error)
      setTaking(false)
    }
  }

  return (
    <Dialog
      title={isNew ? 'Compose with AI' : `Change ${subject.name}`}
      size={draft ? 'wide' : 'medium'}
      onClose={close}
    >
      <div className="compose" data-has-draft={draft ? true : undefined}>
        <ComposeChat subject={subject} hasModel={model !== null} />
        {draft && <DraftView key={turns.findLastIndex(({ kind }) => kind === 'summary')} draft={draft} />}
      </div>
      {isStale && !pending && (
        <Notice tone="warning" action={<Button onClick={() => send(subject, AGAIN)}>Draft it again</Button>}>
          The workflow has been edited since this was drafted.
        </Notice>
      )}
      {(model || turns.length > 0) && (
        <div className="row">
          <span className="muted grow one-line">
            {[model, usage.cost_usd && formatSpent(usage)].filter(Boolean).join(' · ')}
          </span>
          {turns.length > 0 && <Button onClick={() => startOver(subject)}>Start over</Button>}
          {draft && (
            <Button
              look="primary"
              disabled={pending !== undefined || isTaking || isStale || (!isNew && draft.before === draft.text)}
              onClick={() => take(draft)}
            >
              {isNew ? 'Open on the canvas' : 'Make the change'}
            </Button>
          )}
        </div>
      )}
    </Dialog>
  )
}
