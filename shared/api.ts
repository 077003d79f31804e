import { z } from 'zod'
import { AGENT_FILE_KINDS } from './agents/files.ts'
import { type Call, gives, run, text, workflow, workspace } from './api/call.ts'
import { CHAT_CALLS } from './api/chat.ts'
import { COMPOSE_CALLS } from './api/compose.ts'
import { DEBUGGING_CALLS } from './api/debugging.ts'
import { EDITING_CALLS } from './api/editing.ts'
import { HISTORY_CALLS } from './api/history.ts'
import { IMPORT_CALLS } from './api/imports.ts'
import { SERVER_CALLS } from './api/server.ts'
import { WORKER_CALLS, type WorkerNotice } from './api/workers.ts'
import type { Problem } from './flow/check.ts'
import type { WorkspaceFacts } from './flow/facts.ts'
import { keysAndValues } from './flow/schemas.ts'
import type { AnswerFault } from './forms/form.ts'
import { MODES, type Mode } from './permissions/modes.ts'
import type { Origin, RunEvent, RunStatus } from './run/events.ts'
import type { OpenTask } from './run/receipt.ts'
import type { Usage } from './run/usage.ts'
import type { UserSettings } from './settings.ts'
import { type AgentFileListing, type FoundServer, type Spend, TEMPLATES } from './studio.ts'
import type { Json, JsonObject } from './value.ts'

// Every call and every piece of news between the window and the main process.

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

/** A run in a list. Its texts are clipped. */
export interface RunSummary {
  run: string
  workspace: string
  workflow: string
  status: RunStatus
  origin: Origin
  input: string
  error: string | null
  started: number
  ended: number | null
  /** When a waiting run's next timer or deadline is due. */
  wakeAt: number | null
  usage: Usage
  stepsOver: number
  steps: number
}

export interface RunNews {
  /** Large values are cut down to previews. */
  events: RunEvent[]
  /** More events are waiting to be fetched. */
  hasMore: boolean
  /** The text being written now, by the path of its step. */
  streams: Record<string, string>
}

/** A value cut to what a pane can show. `length` is that of the whole text. */
export interface ShownValue {
  text: string
  length: number
  data: Json
}

export interface StepDetail {
  input: ShownValue | null
  settings: JsonObject | null
  output: ShownValue | null
  /** Its model calls in order, judges and failed tries included, each with the exact prompt that was sent. */
  calls: { model: string; label: string; prompt: string; reply: string; usage: Usage }[]
}

export type TaskSummary = Omit<OpenTask, 'form' | 'details'>

export type AnswerResult =
  | { outcome: 'accepted'; run: string }
  | { outcome: 'refused'; faults: AnswerFault[] }
  | { outcome: 'changed'; message: string }

/** Never its value. */
export interface SecretListing {
  name: string
  scope: 'environment' | 'workspace' | 'user'
  /** In memory until the app quits, for want of a keychain. */
  isHeld: boolean
}

export type McpServer =
  { command: string; args: string[]; env: Record<string, string> } | { url: string; headers: Record<string, string> }

export interface McpServers {
  /** `command` is what starting or reaching it does, in one line. */
  servers: { name: string; server: McpServer; command: string }[]
  problems: string[]
}

export type McpTool = { name: string; title: string; description: string; inputSchema: Json; outputSchema: Json }

/** A mail account of the settings. Its password stays in the main process. */
export type MailAccountListing = Omit<UserSettings['email'][string], 'password'> & { name: string }

export type KeySource = 'keychain' | 'memory' | 'environment'

export type SettingsState = {
  file: string
  /** The effects approved with "always" in the workspace. */
  approvals: string[]
} & (
  | { settings: Omit<UserSettings, 'email'>; mail: MailAccountListing[]; here: WorkspaceSettings; problem: null }
  | { settings: null; here: null; problem: string }
)

/** The workspace's key under `workspaces`, and the loosest mode that holds in it. */
export interface WorkspaceSettings {
  key: string
  mode: Mode
}

/** A place in the window that the main process can ask it to show. */
export type Destination =
  | { view: 'run'; workspace: string; workflow: string; run: string }
  | { view: 'tasks' }
  | { view: 'workspace' | 'workers'; workspace: string }
  | { view: 'workflow'; workspace: string; workflow: string }

const MENUS = ['File', 'Edit', 'Canvas', 'View', 'Run'] as const

export interface MenuEntry {
  id: string
  menu: (typeof MENUS)[number]
  label: string
  keys?: string
  isEnabled: boolean
}

const agentFile = { workspace, path: text }
const kind = z.enum(AGENT_FILE_KINDS)
const menuEntry = z.object({
  id: text,
  menu: z.enum(MENUS),
  label: text,
  keys: text.optional(),
  isEnabled: z.boolean(),
})
const answer = z.object({
  action: text,
  data: keysAndValues,
  source: z.object({ component: text, path: text }).optional(),
})

const texts = z.record(text, text)
const mcpServer = z.union([
  z.strictObject({ command: text, args: z.array(text), env: texts }),
  z.strictObject({ url: text, headers: texts }),
])

export const SERVICE_CALLS = {
  'workspaces.list': gives<Workspaces>()({}),
  'workspaces.files': gives<string[]>()({ workspace }),
  'workflows.list': gives<WorkflowListing[]>()({ workspace }),
  'workflows.facts': gives<WorkspaceFacts>()({ workspace, modules: z.array(text).optional() }),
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
  ...CHAT_CALLS,
  ...COMPOSE_CALLS,
  ...DEBUGGING_CALLS,
  ...HISTORY_CALLS,
  ...WORKER_CALLS,
  ...IMPORT_CALLS,
  'runs.spend': gives<Spend[]>()({ workspace, since: z.number() }),
  'runs.stop': gives<void>()({ run }),
  'runs.list': gives<RunSummary[]>()({ workspace, name: text.optional(), limit: z.int().positive() }),
  /** Those being driven now, in any workspace. */
  'runs.running': gives<RunSummary[]>()({}),
  /** The latest run of a workflow that has not ended. */
  'runs.underWay': gives<string | null>()(workflow),
  'runs.follow': gives<RunNews>()({ run, after: z.int().nonnegative() }),
  'runs.step': gives<StepDetail>()({ run, path: text }),
  'tasks.count': gives<number>()({}),
  'tasks.list': gives<TaskSummary[]>()({}),
  'tasks.get': gives<OpenTask | null>()({ id: text }),
  'tasks.answer': gives<AnswerResult>()({ id: text, answer, asStarted: z.boolean() }),
  'settings.read': gives<SettingsState>()({ workspace }),
  /** With no value, the key is removed. */
  'settings.set': gives<void>()({ path: z.array(text).min(1), value: z.json().optional() }),
  'settings.forgetApproval': gives<void>()({ workspace, effect: text }),
  /** The model servers that answer on this machine's usual ports. */
  'models.find': gives<FoundServer[]>()({}),
  'models.list': gives<string[]>()({ provider: text }),
  /** Makes one small call, and gives its milliseconds. */
  'models.test': gives<number>()({ model: text }),
  'keys.source': gives<KeySource | null>()({ provider: text }),
  'secrets.list': gives<SecretListing[]>()({ workspace }),
  /** With no workspace it is the user's own. False if there is no keychain, and it was not to be held in memory. */
  'secrets.set': gives<boolean>()({ workspace: workspace.optional(), key: text, value: text, inMemory: z.boolean() }),
  'secrets.remove': gives<boolean>()({ workspace: workspace.optional(), key: text }),
  'servers.list': gives<McpServers>()({ workspace }),
  /** With no server, it is removed. */
  'servers.set': gives<void>()({ workspace, name: text, server: mcpServer.optional() }),
  /** Starts the server, so it takes the command that the person was shown and agreed to. */
  'servers.tools': gives<McpTool[]>()({ workspace, name: text, command: text }),
  'mail.test': gives<void>()({ account: text }),
}

const windowStore = z.enum(['preferences', 'composer'])

export const DESKTOP_CALLS = {
  ...EDITING_CALLS,
  /** With no workspace, the system's dialog asks for a folder. */
  'desktop.openWorkspace': gives<Workspaces>()({ workspace: workspace.optional() }),
  'desktop.showWorkspace': gives<void>()({ workspace }),
  'desktop.showSettingsFile': gives<void>()({}),
  'desktop.showHome': gives<void>()({}),
  'desktop.showLog': gives<void>()({}),
  'desktop.copyReceipt': gives<void>()({ run, format: z.enum(['markdown', 'json']) }),
  'desktop.copyValue': gives<void>()({ run, path: text, side: z.enum(['input', 'output']) }),
  /** Does as the Edit menu does, so the page gets the system's own event. */
  'desktop.useClipboard': gives<void>()({ action: z.enum(['cut', 'copy', 'paste']) }),
  'desktop.setMenu': gives<void>()({ entries: z.array(menuEntry) }),
  'desktop.takeDestination': gives<Destination | null>()({}),
  'desktop.startsAtLogin': gives<boolean>()({ set: z.boolean().optional() }),
  'desktop.recall': gives<string | null>()({ name: windowStore }),
  'desktop.remember': gives<void>()({ name: windowStore, text: text.nullable() }),
  'desktop.closeWindow': gives<void>()({}),
}

export const CALLS = { ...SERVICE_CALLS, ...DESKTOP_CALLS, ...SERVER_CALLS }

export type Channel = keyof typeof CALLS
export type InputOf<C extends Channel> = z.output<(typeof CALLS)[C]['input']>
export type OutputOf<C extends Channel> = (typeof CALLS)[C] extends Call<z.ZodType, infer Output> ? Output : never
export type Handlers<C extends Channel> = { [K in C]: (input: InputOf<K>) => OutputOf<K> | Promise<OutputOf<K>> }

/** News says that something has changed. The window then asks for what it shows. */
export type News =
  | { topic: 'runs' | 'streams' | 'tasks' | 'workflows' | 'settings' | 'destination' }
  | { topic: 'run-failed'; run: RunSummary }
  | { topic: 'task-opened'; task: TaskSummary }
  | { topic: 'workers'; notice?: WorkerNotice }
  | { topic: 'command'; id: string }

export type Reply = { value: unknown } | { error: string }

/** What the preload script puts on `window.stepwell`. */
export interface Bridge {
  call(channel: Channel, input: unknown): Promise<Reply>
  listen(hear: (news: News) => void): void
}
