import { z } from 'zod'
import type { SignInState } from '../connections/sign-in.ts'
import type { MailAccountSettings } from '../mail/account.ts'
import type { Mode } from '../permissions/modes.ts'
import type { UserSettings } from '../settings.ts'
import type { FoundServer } from '../studio.ts'
import type { Json } from '../value.ts'
import { gives, text, workspace } from './call.ts'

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
  servers: { name: string; server: McpServer; command: string; signIn?: SignInState }[]
  problems: string[]
}

export type McpTool = { name: string; title: string; description: string; inputSchema: Json; outputSchema: Json }

/** A mail account of the settings. Its password and its client’s secret stay in the main process. */
export type MailAccountListing = Omit<MailAccountSettings, 'password'> & { name: string }

export type KeySource = 'keychain' | 'memory' | 'environment'

/** A model that has answered a small call, and how long that took. */
export type ProvenModel = { model: string; ms: number }

/** Dollars for a million tokens. */
export type Rates = { input: number; output: number; cached?: number }

/** `memory` is the bytes that it needs, or 0 if that is not known. */
export type SuggestedModel = { name: string; description: string; memory: number; isTooLarge: boolean }

export interface ModelDownload {
  model: string
  stage: 'downloading' | 'testing' | 'done' | 'failed'
  /** Bytes. */
  done: number
  total: number
  ms?: number
  /** It gives vectors, and cannot hold a conversation. */
  isEmbedding?: boolean
  error?: string
}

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

const texts = z.record(text, text)
const mcpServer = z.union([
  z.strictObject({ command: text, args: z.array(text), env: texts }),
  z.strictObject({ url: text, headers: texts }),
])

export const SETTINGS_CALLS = {
  'settings.read': gives<SettingsState>()({ workspace }),
  /** With no value, the key is removed. */
  'settings.set': gives<void>()({ path: z.array(text).min(1), value: z.json().optional() }),
  'settings.forgetApproval': gives<void>()({ workspace, effect: text }),
  /** The model servers that answer on this machine's usual ports. */
  'models.find': gives<FoundServer[]>()({}),
  'models.list': gives<string[]>()({ provider: text, isEmbedding: z.boolean().optional() }),
  /** Makes one small call, and gives its milliseconds. */
  'models.test': gives<number>()({ model: text, isEmbedding: z.boolean().optional() }),
  /** Finds the best of a provider's models that answers, and makes it the model if none is set. */
  'models.choose': gives<ProvenModel>()({ provider: text }),
  /** Null if its price is not known. */
  'models.rates': gives<Rates | null>()({ model: text }),
  'models.suggest': gives<SuggestedModel[]>()({ provider: text }),
  /** Only starts it. Once it has answered, it is made the model if none is set. */
  'models.download': gives<void>()({ model: text }),
  'models.downloading': gives<ModelDownload | null>()({}),
  'models.dismissDownload': gives<void>()({}),
  /** The hosted providers that have a key. */
  'keys.providers': gives<string[]>()({}),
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
  'mail.signIn': gives<SignInState | null>()({ account: text }),
  'mail.test': gives<void>()({ account: text }),
}
