import { Dialog } from '../ui/Dialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { TaskCard } from './TaskCard.tsx'

export function answerInDialog(id: string): void {
  openDialog((close) => (
    <Dialog title="This run needs you" size="medium" onClose={close}>
      <TaskCard id={id} onGone={close} />
    </Dialog>
  ))
}
