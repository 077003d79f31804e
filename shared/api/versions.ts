import { z } from 'zod'
import { AGENT_FILE_KINDS } from '../agents/files.ts'
import { NAMED_KINDS } from '../references.ts'
import { gives, run, text, workflow, workspace } from './call.ts'

/** For each workflow. */
export const KEPT_VERSIONS = { count: 50, bytes: 25 * 1024 * 1024 }

export interface VersionListing {
  key: number
  at: number
  /** `found` is the file as the app first met it, and `unsaved` is edits that a restore took the place of. */
  origin: 'saved' | 'found' | 'outside' | 'unsaved'
}

export interface RunWorkflow {
  text: string
  /** What has become of the file. It is the `same` while it does the same, though its cards may have moved. */
  since: 'same' | 'changed' | 'gone'
}

/** A file that names something of its workspace. */
export interface Use {
  by: 'workflow' | 'worker' | 'agent' | 'skill' | 'rule' | 'guardrail' | 'test' | 'settings'
  name: string
}

export const VERSION_CALLS = {
  /** Latest first. */
  'versions.list': gives<VersionListing[]>()(workflow),
  'versions.read': gives<string>()({ key: z.int() }),
  'versions.keepUnsaved': gives<void>()({ ...workflow, text }),
  /** The workflow as it was when the run started. */
  'runs.workflow': gives<RunWorkflow>()({ run }),
  'workspaces.uses': gives<Use[]>()({ workspace, kind: z.enum(NAMED_KINDS), name: text }),
  /** Gives the file's new path. */
  'agentFiles.rename': gives<string>()({ workspace, kind: z.enum(AGENT_FILE_KINDS), path: text, to: text }),
}
