import { z } from 'zod'
import type { App } from '../connections/app.ts'
import type { Connection } from '../connections/connection.ts'
import type { ConnectionProblem } from '../connections/file.ts'
import { SIGN_IN_KINDS, type SignInPrompt, type SignInState } from '../connections/sign-in.ts'
import type { ServerTables } from '../connections/tables.ts'
import type { OperationSummary } from '../openapi/operation.ts'
import { keysAndValues } from '../schema/schemas.ts'
import type { JsonObject } from '../value.ts'
import { gives, text, workspace } from './call.ts'

export interface ConnectionListing {
  name: string
  /** As its file has it. Left out if that is no YAML. */
  written?: JsonObject
  connection?: Connection
  fault?: string
  /** Left out where nobody signs in. */
  signIn?: SignInState
  unsetSecrets: string[]
  /** What it would send that needs a yes first. */
  unapproved: string[]
}

/** With the workspace's `connections` to it. */
export type AppListing = App & { operations: OperationSummary[]; connections: string[] }

/** Unless it `isProven`, the server was reached and said nothing about the credentials. */
export type ConnectionTest = { isProven: boolean; message: string }

export type ConnectionSaving =
  | { outcome: 'saved'; connection: Connection }
  | { outcome: 'no_keychain' }
  | { outcome: 'refused'; problems: ConnectionProblem[] }

/** A connection's actions. With a `fault` it has none. */
export type ConnectionActions = { name: string; operations: OperationSummary[]; fault?: string; isUnfetched?: true }

const connection = { workspace, name: text }
const signIn = { ...connection, kind: z.enum(SIGN_IN_KINDS) }

export const CONNECTION_CALLS = {
  'connections.list': gives<ConnectionListing[]>()({ workspace }),
  /** A secret that is typed in plainly goes to the keychain, or `inMemory`, and the file gets its name. */
  'connections.save': gives<ConnectionSaving>()({
    ...connection,
    written: keysAndValues,
    isNew: z.boolean(),
    inMemory: z.boolean(),
  }),
  'connections.apps': gives<AppListing[]>()({ workspace }),
  'connections.rename': gives<void>()({ ...connection, to: text }),
  'connections.remove': gives<void>()(connection),
  /** Takes what the person was shown. */
  'connections.approve': gives<void>()({ ...connection, approvals: z.array(text) }),
  'connections.test': gives<ConnectionTest>()(connection),
  'connections.tables': gives<ServerTables>()(connection),
  /** Of every connection that has a description, or of the one that is named. It fetches nothing. */
  'connections.actions': gives<ConnectionActions[]>()({ workspace, name: text.optional() }),
  /** Fetches its description again, or with `ifMissing` only the first time. */
  'connections.refresh': gives<void>()({ ...connection, ifMissing: z.boolean().optional() }),
  /** The address that a description suggests, for a connection that is being made. */
  'connections.suggestAddress': gives<string | null>()({ ...connection, openapi: text }),
  'signIns.start': gives<SignInPrompt>()(signIn),
  /** Answers once the person has signed in. */
  'signIns.finish': gives<void>()(signIn),
  'signIns.cancel': gives<void>()(signIn),
  'signIns.signOut': gives<void>()(signIn),
}
