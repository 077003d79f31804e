import { setAsideMessage } from '#shared/api/history.ts'
import { call } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'

/** At every start, until the person has closed the message. */
export async function reportDamage(): Promise<void> {
  const folder = await call('history.untoldDamage', {})
  if (!folder) return
  openDialog((close) => {
    const told = (): unknown => call('history.damageWasTold', {}).finally(close)
    return (
      <Dialog title="Run history was set aside" onClose={told}>
        <div className="stack">
          <p style={{ overflowWrap: 'anywhere' }}>{setAsideMessage(folder)}</p>
          <div className="dialog-buttons">
            <Button onClick={() => call('desktop.showHome', {})}>Show Stepwell’s folder</Button>
            <Button type="submit" look="primary" onClick={told}>
              Continue
            </Button>
          </div>
        </div>
      </Dialog>
    )
  })
}
