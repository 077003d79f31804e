import type { ReactNode } from 'react'
import { lineDiff } from '#shared/line-diff.ts'
import { save, saveOver, takeFromDisk } from '../core/editor-file.ts'
import { useEditor } from '../core/editor-store.ts'
import { showInYaml } from '../core/problems.ts'
import { LostPins } from '../debug/PinNotices.tsx'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Diff } from '../ui/Diff.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Notice } from '../ui/Notice.tsx'

function Versions({ onClose }: { onClose(): void }): ReactNode {
  // The file may change again while this is open, and only what is shown may be chosen.
  const onDisk = useEditor((editor) => editor.onDisk ?? editor.saved)
  const choose = (keep: (onDisk: string) => unknown) => (): void => {
    keep(onDisk)
    onClose()
  }
  return (
    <Dialog title="Two versions of this workflow" size="wide" onClose={onClose}>
      <p className="muted">Lines with − are only in the file on disk. Lines with + are only in your unsaved version.</p>
      <Diff text={lineDiff(onDisk, useEditor.getState().text)} />
      <div className="dialog-buttons">
        <Button onClick={choose(takeFromDisk)}>Use the one on disk</Button>
        <Button look="primary" onClick={choose(saveOver)}>
          Save mine over it
        </Button>
      </div>
    </Dialog>
  )
}

export function FileNotices(): ReactNode {
  const onDisk = useEditor((editor) => editor.onDisk)
  const isNew = useEditor(({ saved }) => saved === '')
  const fault = useEditor(({ parses, problems }) => (parses ? undefined : problems[0]))
  const pane = useEditor((editor) => editor.pane)
  return (
    <>
      {onDisk === null && isNew && (
        <Notice>This draft is not saved yet. Look it over, and press Save to keep it as a file.</Notice>
      )}
      {onDisk === null && !isNew && (
        <Notice tone="warning" action={<Button onClick={save}>Save it again</Button>}>
          This workflow’s file has been deleted or moved.
        </Notice>
      )}
      {typeof onDisk === 'string' && (
        <Notice
          tone="warning"
          action={<Button onClick={() => openDialog((close) => <Versions onClose={close} />)}>Compare</Button>}
        >
          The file has changed on disk, and you have unsaved edits. Both are kept until you choose.
        </Notice>
      )}
      <LostPins />
      {fault && pane === 'canvas' && (
        <Notice tone="error" action={<Button onClick={() => showInYaml(fault)}>Go to line {fault.line}</Button>}>
          The canvas is read-only until the file parses. {fault.message}
        </Notice>
      )}
    </>
  )
}
