import { readWorkflow } from '#shared/flow/file/workflow.ts'
import type { TriggerKind } from '#shared/triggers/registry.ts'
import { call } from '../core/api.ts'
import { save } from '../core/editor-file.ts'
import { currentData } from '../core/editor-model.ts'
import { useEditor } from '../core/editor-store.ts'
import { openDialog } from '../ui/dialogs.tsx'
import type { ListedTrigger } from './actions.ts'
import { TriggerDialog, type Within } from './TriggerDialog.tsx'
import './triggers.css'

// Adding and changing the triggers of the open workflow.

async function saveWorkflow(): Promise<void> {
  if (!(await save())) throw new Error('The workflow has changed on disk. Compare the two versions first.')
}

function within(kind: TriggerKind): Within {
  const { file, info } = useEditor.getState()
  const { workflow } = readWorkflow(currentData(), () => undefined)
  return { name: file?.name ?? '', workflow, info, kind, save: saveWorkflow }
}

export async function addOwnTrigger(kind: TriggerKind): Promise<void> {
  const { file } = useEditor.getState()
  if (!file) return
  const taken = (await call('triggers.list', { workspace: file.workspace })).map(({ name }) => name)
  if (useEditor.getState().file !== file) return
  const about = within(kind)
  openDialog((close) => <TriggerDialog taken={taken} within={about} onClose={close} />)
}

export function changeOwnTrigger(trigger: ListedTrigger): void {
  // One whose kind cannot be read is mended as a file.
  const about = trigger.trigger ? within(trigger.trigger) : undefined
  openDialog((close) => <TriggerDialog trigger={trigger} taken={[]} within={about} onClose={close} />)
}
