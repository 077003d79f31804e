import { Agent, fetch } from 'undici'
import { connector } from '../connectors/http/dispatchers.ts'

const dispatcher = new Agent({ connect: connector() }).compose(
  (dispatch) => (request, handler) => dispatch({ ...request, headersTimeout: 0, bodyTimeout: 0 }, handler),
)

/**
 * Node's own `fetch` gives up after 300 s of silence, and a local model may read a long prompt for longer. Here only
 * the caller's signal ends the wait. The casts are between two copies of undici's types.
 */
export const patientFetch: typeof globalThis.fetch = (address, options) =>
  fetch(address as string, { ...(options as object), dispatcher }) as Promise<never>
