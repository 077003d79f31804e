import { z } from 'zod'
import type { UserSettings } from '../settings.ts'
import { gives, text, workspace } from './call.ts'

export interface ApiState {
  /** Null unless it is listening. */
  address: string | null
  /** Why it is not, though it is switched on. */
  problem: string | null
}

/** The token goes from the main process to the clipboard, and the window sees only its end. */
export const SERVER_CALLS = {
  /** Brings the HTTP API in line with the settings first. */
  'server.state': gives<ApiState>()({}),
  'server.tokenEnd': gives<string>()({}),
  'server.renewToken': gives<void>()({}),
  'server.copy': gives<void>()({ what: z.enum(['address', 'token']) }),
  /** As `server.state`, for the hooks port. */
  'hooks.state': gives<ApiState & { settings: UserSettings['hooks'] }>()({}),
  /** Copies a hook's address, the value of its secret, or the address with that as its token. */
  'hooks.copy': gives<void>()({ workspace, address: text.optional(), secret: text.optional() }),
}
