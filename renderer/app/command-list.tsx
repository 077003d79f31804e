import { answeringRun, newChat, stopAnswering } from '../chat/store.ts'
import { COMPOSE_COMMANDS } from '../compose/commands.tsx'
import type { Command } from '../core/commands.ts'
import { canRevert, revert, save } from '../core/editor-file.ts'
import { redo, undo, useEditor } from '../core/editor-store.ts'
import { useOpenFileText } from '../core/file-text.ts'
import { commitField } from '../core/focused-field.ts'
import { inEditor, openWorkspace, showView } from '../core/navigation.ts'
import { usePreferences } from '../core/preferences.ts'
import { canStop, stopSelectedRun } from '../core/selected-run.ts'
import { showInStudio } from '../core/studio-section.ts'
import { DEBUG_COMMANDS } from '../debug/commands.tsx'
import { CANVAS_COMMANDS, onCanvas } from '../editor/canvas/commands.ts'
import { togglePalette } from '../editor/canvas/Palette.tsx'
import { VersionsDialog } from '../editor/VersionsDialog.tsx'
import { openImport } from '../imports/DropTarget.tsx'
import { askToRun } from '../runs/RunDialog.tsx'
import { NewDialog } from '../studio/NewDialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { toast } from '../ui/toasts.tsx'
import { CommandPalette } from './CommandPalette.tsx'
import { Shortcuts } from './Shortcuts.tsx'

function flip(preference: 'isInspectorOpen' | 'isRunPanelFolded'): () => void {
  return () => usePreferences.setState((preferences) => ({ [preference]: !preferences[preference] }))
}

function afterCommitting(run: () => unknown): () => unknown {
  return () => {
    commitField()
    return run()
  }
}

export const COMMANDS: Record<string, Command> = {
  'workflow.new': {
    menu: 'File',
    label: 'New workflow',
    keys: 'Mod+N',
    run: () => openDialog((close) => <NewDialog onClose={close} />),
  },
  'chat.new': {
    menu: 'File',
    label: 'New conversation',
    keys: 'Mod+Shift+N',
    run() {
      newChat()
      showView('chat')
    },
  },
  ...COMPOSE_COMMANDS,
  'workflow.import': { menu: 'File', label: 'Import', keys: 'Mod+Shift+O', run: () => openImport() },
  'workspace.open': { menu: 'File', label: 'Open a folder', keys: 'Mod+O', run: () => openWorkspace() },
  'workflow.save': {
    menu: 'File',
    label: 'Save',
    keys: 'Mod+S',
    when: () => inEditor() || useOpenFileText.getState().save !== undefined,
    run: afterCommitting(() => (useOpenFileText.getState().save ?? save)()),
  },
  'workflow.revert': {
    menu: 'File',
    label: 'Revert to saved',
    when: () => inEditor() && canRevert(useEditor.getState()),
    run: afterCommitting(() => {
      revert()
      toast({ message: 'The unsaved edits are taken back. Undo brings them again.' })
    }),
  },
  'workflow.versions': {
    menu: 'File',
    label: 'Versions',
    when: inEditor,
    run: afterCommitting(() => {
      const { file } = useEditor.getState()
      if (file) openDialog((close) => <VersionsDialog file={file} onClose={close} />)
    }),
  },
  'view.settings': { menu: 'File', label: 'Settings', keys: 'Mod+,', run: () => showView('settings') },

  'edit.undo': { menu: 'Edit', label: 'Undo', keys: 'Mod+Z', fieldAction: 'undo', when: inEditor, run: undo },
  'edit.redo': { menu: 'Edit', label: 'Redo', keys: 'Mod+Shift+Z', fieldAction: 'redo', when: inEditor, run: redo },
  ...CANVAS_COMMANDS,

  'view.commands': {
    menu: 'View',
    label: 'Find a command or a workflow',
    keys: 'Mod+K',
    run: () => openDialog((close) => <CommandPalette onClose={close} />),
  },
  'view.workflows': { menu: 'View', label: 'All workflows', keys: 'Mod+1', run: () => showInStudio('workflows') },
  'view.tasks': { menu: 'View', label: 'Tasks', keys: 'Mod+2', run: () => showView('tasks') },
  'view.runs': { menu: 'View', label: 'Runs', keys: 'Mod+3', run: () => showView('runs') },
  'view.chat': { menu: 'View', label: 'Chat', keys: 'Mod+4', run: () => showView('chat') },
  'editor.pane': {
    menu: 'View',
    label: 'Canvas or YAML',
    keys: 'Mod+E',
    when: inEditor,
    run: () => useEditor.setState(({ pane }) => ({ pane: pane === 'canvas' ? 'yaml' : 'canvas' })),
  },
  'editor.palette': {
    menu: 'View',
    label: 'Show or hide the steps',
    keys: 'Mod+B',
    when: onCanvas,
    run: togglePalette,
  },
  'editor.inspector': {
    menu: 'View',
    label: 'Fold or open the inspector',
    keys: 'Mod+I',
    when: inEditor,
    run: flip('isInspectorOpen'),
  },
  'editor.runPanel': {
    menu: 'View',
    label: 'Fold or open the run panel',
    keys: 'Mod+J',
    when: inEditor,
    run: flip('isRunPanelFolded'),
  },
  'view.shortcuts': {
    menu: 'View',
    label: 'Shortcuts',
    keys: '?',
    run: () => openDialog((close) => <Shortcuts onClose={close} />),
  },

  'run.start': { menu: 'Run', label: 'Run', keys: 'Mod+Enter', when: inEditor, run: afterCommitting(askToRun) },
  'run.stop': {
    menu: 'Run',
    label: 'Stop',
    keys: 'Mod+.',
    when: () => answeringRun() !== undefined || canStop(),
    run: () => (answeringRun() ? stopAnswering() : stopSelectedRun()),
  },
  ...DEBUG_COMMANDS,
}
