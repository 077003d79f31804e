import { z } from 'zod'
import { TEMPLATES, type Template } from '../studio.ts'
import type { TriggerKind } from '../triggers/registry.ts'
import { gives, text, workflow, workspace } from './call.ts'

// Starting a workflow from a template.

export interface TemplateFiles {
  /** Of its workflow. */
  text: string
  /** The kind of its worker, if it has one. */
  trigger: TriggerKind | null
}

/** Something that a workflow needs and the workspace does not have yet. */
export type SetupItem =
  | { kind: 'model' | 'mailbox' }
  | { kind: 'secret' | 'folder' | 'worker' | 'sign_in'; name: string }
  | { kind: 'connection'; name: string; app?: string }

export const GALLERY_CALLS = {
  'templates.list': gives<Record<Template, TemplateFiles>>()({}),
  /** A name for a new workflow, under which nothing is left of an earlier one. */
  'workflows.freeName': gives<string>()({
    workspace,
    template: z.enum(TEMPLATES.map(({ value }) => value)).optional(),
  }),
  /** For the workflow as it is saved. */
  'workflows.setup': gives<SetupItem[]>()(workflow),
  'workspaces.makeFolder': gives<void>()({ workspace, folder: text }),
}
