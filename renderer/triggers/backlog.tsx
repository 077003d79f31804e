import { backlogHeading } from '#shared/triggers/missed.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'

const MOST_NAMED = 8

/** Asks what is to become of the files or mails that a trigger has not run. It stays off unless one or the other is chosen. */
export function offerBacklog(name: string, files: string[], switchOn: (skipsBacklog: boolean) => Promise<void>): void {
  const them = files.length === 1 ? 'it' : 'them'
  openDialog((close) => (
    <Dialog title={`Switch ${name} on`} onClose={close}>
      <div className="stack">
        <p>{backlogHeading(files.length)}</p>
        <ul>
          {files.slice(0, MOST_NAMED).map((file) => (
            <li key={file} className="mono one-line">
              {file}
            </li>
          ))}
          {files.length > MOST_NAMED && <li className="muted">and {files.length - MOST_NAMED} more</li>}
        </ul>
        <div className="dialog-buttons">
          <Button onClick={close}>Cancel</Button>
          <Button onClick={() => switchOn(true).then(close)}>Skip {them}</Button>
          <Button type="submit" look="primary" onClick={() => switchOn(false).then(close)}>
            Run {them}
          </Button>
        </div>
      </div>
    </Dialog>
  ))
}
