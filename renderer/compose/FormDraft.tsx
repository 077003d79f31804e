import { Sparkles, Square, Undo2 } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { create } from 'zustand'
import { NONE_PASSED } from '#shared/api/compose.ts'
import { toFailure } from '#shared/errors.ts'
import type { KeyPath } from '#shared/value.ts'
import { call } from '../core/api.ts'
import { edit, undo, useEditor } from '../core/editor-store.ts'
import { Button } from '../ui/Button.tsx'
import { ComposeErrorNotice, NoModel, useComposerModel, Working } from './parts.tsx'
import { cancelCompose } from './progress.ts'
import type { ComposeError } from './sessions.ts'

/** It outlasts the dialog, as on a visit to Settings. */
const useDescription = create(() => ({ description: '' }))

/** Writes the form at `path` from a description, as one undo. */
export function FormDraft({ path }: { path: KeyPath }): ReactNode {
  const { description } = useDescription()
  const hasModel = useComposerModel() !== null
  const [pending, setPending] = useState<string>()
  const [failure, setFailure] = useState<ComposeError>()
  const [drafted, setDrafted] = useState<string>()
  const canUndo = useEditor(({ text }) => text === drafted)
  const wanted = useRef<string>(undefined)

  function stop(): void {
    cancelCompose(wanted.current)
    wanted.current = undefined
    setPending(undefined)
  }
  useEffect(() => stop, [])

  async function draft(): Promise<void> {
    const { file, text } = useEditor.getState()
    if (!file || pending || !hasModel || !description.trim()) return
    const id = crypto.randomUUID()
    wanted.current = id
    setPending(id)
    setFailure(undefined)
    const reply = await call('compose.form', { id, ...file, text, step: Number(path[1]), description }).catch(toFailure)
    if (wanted.current !== id) return
    setPending(undefined)
    if ('code' in reply) setFailure({ ...reply, problems: [] })
    else if (reply.outcome === 'failed')
      setFailure({ message: `${NONE_PASSED} The form is as it was.`, problems: reply.problems })
    else {
      const before = useEditor.getState().text
      edit([{ type: 'set', path, value: reply.form }])
      if (useEditor.getState().text !== before) setDrafted(useEditor.getState().text)
    }
  }

  return (
    <div className="stack">
      <div className="row">
        <input
          className="input grow"
          aria-label="Describe the form"
          data-own-undo
          placeholder="Or describe the form: an amount of at most 500, a reason, and Approve or Reject"
          value={description}
          onChange={(event) => useDescription.setState({ description: event.target.value })}
          onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && draft()}
        />
        {pending && <Working id={pending} />}
        {canUndo && !pending && (
          <Button look="quiet" icon={Undo2} onClick={undo}>
            Undo the draft
          </Button>
        )}
        <Button
          icon={pending ? Square : Sparkles}
          disabled={!pending && (!hasModel || !description.trim())}
          onClick={pending ? stop : draft}
        >
          {pending ? 'Stop' : 'Draft'}
        </Button>
      </div>
      {!hasModel && description !== '' && <NoModel />}
      {failure && <ComposeErrorNotice {...failure} onRetry={draft} />}
    </div>
  )
}
