import { Redo2, Undo2 } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useEffect, useState } from 'react'
import { DEFAULT_FORM } from '#shared/forms/form.ts'
import type { KeyPath } from '#shared/value.ts'
import { FormDraft } from '../../compose/FormDraft.tsx'
import { useBinding, useEntry } from '../../controls/binding.ts'
import { surroundings } from '../../controls/last-run.ts'
import { AS_JSON } from '../../controls/value-text.ts'
import { commandProps } from '../../core/commands.ts'
import { useEditor } from '../../core/editor-store.ts'
import { useFieldDraft } from '../../core/field-drafts.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Segments } from '../../ui/choices.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { Problems } from '../../ui/Field.tsx'
import { type TextCodec, useTyping } from '../../ui/typing.tsx'
import type { Assistant } from '../code/assistance.ts'
import { FormPreview } from './FormPreview.tsx'
import { StartFrom } from './StartFrom.tsx'

const CodeEditor = lazy(() => import('../code/CodeEditor.tsx'))
const FormBuilder = lazy(() => import('./FormBuilder.tsx'))

const FORM_AS_JSON: TextCodec = { ...AS_JSON, format: (value) => AS_JSON.format(value ?? DEFAULT_FORM) }

const TABS = [
  { value: 'build', label: 'Build' },
  { value: 'json', label: 'JSON' },
] as const

function FormJson({ path }: { path: KeyPath }): ReactNode {
  const { value, set } = useBinding(path)
  const { text, type } = useTyping(value, FORM_AS_JSON, set, useFieldDraft(path))
  const assistant: Assistant = {
    surroundings,
    inFile: (cursor) => ({ ...cursor, around: surroundings().file, path: [...path, ...cursor.path] }),
  }
  return <CodeEditor label="The form’s JSON" text={text} assistant={assistant} onChange={type} />
}

export function FormEditor({ path, onClose }: { path: KeyPath; onClose(): void }): ReactNode {
  const [tab, setTab] = useState<'build' | 'json'>('build')
  const [{ problems }, { id }] = [useBinding(path), useEntry(path)]
  const [canUndo, canRedo] = [useEditor(({ past }) => past.length > 0), useEditor(({ future }) => future.length > 0)]
  // Undo may take the step away, and put another in its place.
  const [openedFor] = useState(id)
  useEffect(() => {
    if (id !== openedFor) onClose()
  }, [id, openedFor, onClose])
  return (
    <Dialog title="The form" size="wide" onClose={onClose}>
      <div className="row" data-shares-undo>
        <Segments label="Edit the form as" value={tab} choices={TABS} onChange={setTab} />
        <StartFrom path={path} />
        <span className="grow" />
        <IconButton icon={Undo2} disabled={!canUndo} {...commandProps('edit.undo')} />
        <IconButton icon={Redo2} disabled={!canRedo} {...commandProps('edit.redo')} />
      </div>
      <div className="form-editor">
        <Suspense fallback={<div />}>
          {tab === 'json' ? <FormJson path={path} /> : <FormBuilder path={path} onShowJson={() => setTab('json')} />}
        </Suspense>
        <div className="stack form-editor-preview">
          <h3 className="eyebrow">Preview</h3>
          <FormPreview path={path} />
          <Problems problems={problems} />
        </div>
      </div>
      <div className="form-editor-foot">
        <FormDraft path={path} />
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  )
}
