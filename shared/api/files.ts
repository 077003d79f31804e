import { z } from 'zod'
import { AGENT_FILE_KINDS } from '../agents/files.ts'
import type { Problem } from '../flow/check/check.ts'
import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import { MODES } from '../permissions/modes.ts'
import { type AgentFileListing, TEMPLATES } from '../studio.ts'
import { gives, text, workflow, workspace } from './call.ts'

export interface Workspaces {
  current: string
  /** Latest first. The current one is among them. */
  recent: string[]
}

export interface WorkflowListing {
  workflow: string
  title: string | null
  description: string | null
  category: string | null
  steps: number
  problems: Problem[]
  effects: string[]
  /** Set if it has unsaved edits: `only` where they are all that is left, since its file has gone. */
  unsaved?: 'edits' | 'only'
}

export interface WorkflowFile {
  /** Null once the file is gone. */
  text: string | null
  /** Unsaved text, with what the file held when the editing began. */
  draft: { text: string; base: string } | null
}

const agentFile = { workspace, path: text }
const kind = z.enum(AGENT_FILE_KINDS)

export const FILE_CALLS = {
  'workspaces.list': gives<Workspaces>()({}),
  'workspaces.files': gives<string[]>()({ workspace }),
  'workflows.list': gives<WorkflowListing[]>()({ workspace }),
  'workflows.info': gives<WorkspaceInfo>()({
    workspace,
    open: text.optional(),
    modules: z.array(text).optional(),
    operations: z.array(text).optional(),
  }),
  'workflows.read': gives<WorkflowFile>()(workflow),
  /** Writes only if the file still holds `base`. Otherwise gives what it holds. */
  'workflows.save': gives<{ conflict: string } | null>()({ ...workflow, text, base: text }),
  'workflows.keepDraft': gives<void>()({ ...workflow, text, base: text }),
  'workflows.create': gives<void>()({
    ...workflow,
    description: text,
    mode: z.enum(MODES),
    template: z.enum(TEMPLATES.map(({ value }) => value)).optional(),
  }),
  'workflows.rename': gives<void>()({ ...workflow, to: text }),
  'workflows.duplicate': gives<string>()(workflow),
  'workflows.delete': gives<void>()(workflow),
  /** Brings back a workflow that was deleted since the app started. */
  'workflows.restore': gives<void>()(workflow),
  'agentFiles.list': gives<AgentFileListing[]>()({ workspace, kind }),
  'agentFiles.read': gives<WorkflowFile>()(agentFile),
  /** As `workflows.save`. */
  'agentFiles.save': gives<{ conflict: string } | null>()({ ...agentFile, text, base: text }),
  'agentFiles.keepDraft': gives<void>()({ ...agentFile, text, base: text }),
  /** Gives the new file's path. */
  'agentFiles.create': gives<string>()({ workspace, kind, name: text, body: text }),
  'agentFiles.delete': gives<void>()(agentFile),
}
