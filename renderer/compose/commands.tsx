import { inEditor } from '../canvas/commands.ts'
import { useEditor } from '../editor/store.ts'
import type { Command } from '../shell/commands.ts'
import { commitField } from '../shell/fields.ts'
import { currentWorkspace } from '../shell/place.ts'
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
