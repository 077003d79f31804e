import type { z } from 'zod'
import type { Call } from './api/call.ts'
import { CHANGE_CALLS } from './api/changes.ts'
import { CHAT_CALLS } from './api/chat.ts'
import { CLUSTER_CALLS } from './api/cluster.ts'
import { COMPOSE_CALLS } from './api/compose.ts'
import { CONNECTION_CALLS } from './api/connections.ts'
import { DEBUGGING_CALLS } from './api/debugging.ts'
import { DESKTOP_CALLS } from './api/desktop.ts'
import { EDITING_CALLS } from './api/editing.ts'
import { FILE_VALUE_CALLS } from './api/file-values.ts'
import { FILE_CALLS } from './api/files.ts'
import { HISTORY_CALLS } from './api/history.ts'
import { IMPORT_CALLS } from './api/imports.ts'
import { LANGUAGE_CALLS } from './api/languages.ts'
import { OVERVIEW_CALLS } from './api/overview.ts'
import { PHONE_CALLS } from './api/phone.ts'
import { RUN_CALLS, type RunSummary } from './api/runs.ts'
import { SERVER_CALLS } from './api/server.ts'
import { SETTINGS_CALLS } from './api/settings.ts'
import { TASK_CALLS, type TaskSummary } from './api/tasks.ts'
import { TRIGGER_CALLS, type TriggerNotice } from './api/triggers.ts'
import { VERSION_CALLS } from './api/versions.ts'
import type { StoredFailure } from './errors.ts'

// Every call and every event between the window and the main process.

export type * from './api/desktop.ts'
export type * from './api/files.ts'
export type * from './api/runs.ts'
export type * from './api/settings.ts'
export type * from './api/tasks.ts'

export const SERVICE_CALLS = {
  ...FILE_CALLS,
  ...FILE_VALUE_CALLS,
  ...EDITING_CALLS,
  ...RUN_CALLS,
  ...TASK_CALLS,
  ...SETTINGS_CALLS,
  ...CHANGE_CALLS,
  ...CHAT_CALLS,
  ...COMPOSE_CALLS,
  ...CONNECTION_CALLS,
  ...DEBUGGING_CALLS,
  ...HISTORY_CALLS,
  ...CLUSTER_CALLS,
  ...IMPORT_CALLS,
  ...LANGUAGE_CALLS,
  ...OVERVIEW_CALLS,
  ...PHONE_CALLS,
  ...TRIGGER_CALLS,
  ...VERSION_CALLS,
}

export const CALLS = { ...SERVICE_CALLS, ...DESKTOP_CALLS, ...SERVER_CALLS }

export type Channel = keyof typeof CALLS
export type InputOf<C extends Channel> = z.output<(typeof CALLS)[C]['input']>
export type OutputOf<C extends Channel> = (typeof CALLS)[C] extends Call<z.ZodType, infer Output> ? Output : never
export type Handlers<C extends Channel> = { [K in C]: (input: InputOf<K>) => OutputOf<K> | Promise<OutputOf<K>> }

/** It says only that something has changed. The window then asks for what it shows. */
export type ChangeEvent =
  | { topic: 'runs' | 'streams' | 'tasks' | 'workflows' | 'settings' | 'destination' | 'notices' }
  | { topic: 'run-failed'; run: RunSummary }
  | { topic: 'task-opened'; task: TaskSummary }
  | { topic: 'triggers'; notice?: TriggerNotice }
  | { topic: 'command'; id: string }

export type Reply = { value: unknown } | StoredFailure

/** What the preload script puts on `window.stepwell`. */
export interface Bridge {
  call(channel: Channel, input: unknown): Promise<Reply>
  listen(hear: (event: ChangeEvent) => void): void
}
