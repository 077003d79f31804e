import { z } from 'zod'
import { gives } from './call.ts'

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
}
