import { z } from 'zod'
import { gives, run, text, workspace } from './call.ts'
import { heldFile } from './file-values.ts'
import type { Workspaces } from './files.ts'
import { runFilter } from './run-search.ts'

/** A place in the window that the main process can ask it to show. */
export type Destination =
  | { view: 'run'; workspace: string; workflow: string; run: string }
  | { view: 'tasks' }
  | { view: 'workspace' | 'triggers'; workspace: string }
  | { view: 'workflow'; workspace: string; workflow: string }

const MENUS = ['File', 'Edit', 'Canvas', 'View', 'Run'] as const

const FIELD_ACTIONS = ['undo', 'redo', 'selectAll'] as const
export type FieldAction = (typeof FIELD_ACTIONS)[number]

export interface MenuEntry {
  id: string
  menu: (typeof MENUS)[number]
  label: string
  keys?: string
  /** What it does to a field instead. */
  fieldAction?: FieldAction
  isEnabled: boolean
}

const menuEntry = z.object({
  id: text,
  menu: z.enum(MENUS),
  label: text,
  keys: text.optional(),
  fieldAction: z.enum(FIELD_ACTIONS).optional(),
  isEnabled: z.boolean(),
})

/** A notification in Stepwell's own small window. */
export interface ShownNotice {
  key: string
  title: string
  body: string
}

const windowStore = z.enum(['preferences', 'composer', 'workerDialogs'])

export const DESKTOP_CALLS = {
  /** With no workspace, the system's dialog asks for a folder. */
  'desktop.openWorkspace': gives<Workspaces>()({ workspace: workspace.optional() }),
  'desktop.showWorkspace': gives<void>()({ workspace }),
  'desktop.showSettingsFile': gives<void>()({}),
  'desktop.showHome': gives<void>()({}),
  'desktop.showLog': gives<void>()({}),
  'desktop.copyReceipt': gives<void>()({ run, format: z.enum(['markdown', 'json']) }),
  /** Saves all that pass the filter as CSV. Gives the path that the person chose, if any. */
  'desktop.exportRuns': gives<string | null>()({ workspace, filter: runFilter }),
  'desktop.copyValue': gives<void>()({ run, path: text, side: z.enum(['input', 'output']) }),
  'desktop.openFile': gives<void>()(heldFile),
  /** Gives the path that the person chose, if any. */
  'desktop.saveFileAs': gives<string | null>()(heldFile),
  /** Does as the Edit menu does, so the page gets the system's own event. */
  'desktop.useClipboard': gives<void>()({ action: z.enum(['cut', 'copy', 'paste']) }),
  'desktop.setMenu': gives<void>()({ entries: z.array(menuEntry) }),
  'desktop.takeDestination': gives<Destination | null>()({}),
  'desktop.startsAtLogin': gives<boolean>()({ set: z.boolean().optional() }),
  'desktop.recall': gives<string | null>()({ name: windowStore }),
  'desktop.remember': gives<void>()({ name: windowStore, text: text.nullable() }),
  'desktop.closeWindow': gives<void>()({}),
  'desktop.notices': gives<ShownNotice[]>()({}),
  'desktop.openNotice': gives<void>()({ key: text }),
  'desktop.closeNotice': gives<void>()({ key: text }),
}
