import type { Command } from '../core/commands.ts'
import { useEditor } from '../core/editor-store.ts'
import { commitField } from '../core/focused-field.ts'
import { currentWorkspace } from '../core/location.ts'
import { inEditor } from '../core/navigation.ts'
import { openDialog } from '../ui/dialogs.tsx'
import { ComposeDialog } from './ComposeDialog.tsx'
import type { Subject } from './sessions.ts'

export function openComposer(subject: Subject): void {
  openDialog((close) => <ComposeDialog subject={subject} onClose={close} />)
}

export const COMPOSE_COMMANDS: Record<string, Command> = {
  'compose.new': { menu: 'File', label: 'Compose with AI', run: () => openComposer({ workspace: currentWorkspace() }) },
  'compose.change': {
    menu: 'Edit',
    label: 'Ask for a change',
    keys: 'Mod+Shift+E',
    when: inEditor,
    run() {
      commitField()
      const { file } = useEditor.getState()
      if (file) openComposer(file)
    },
  },
}
