import { A2A_PROTOCOL_VERSION, A2A_VERSION_HEADER, AGENT_CARD_PATH, type AgentCard } from '@a2a-js/sdk'
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client'
import { Refusal } from '#shared/errors.ts'
import { isObject, type JsonObject, jsonOf } from '#shared/value.ts'
import { suggestion } from '#shared/wording.ts'
import type { Site } from '../http/auth.ts'
import { guardedFetch } from '../http/fetch.ts'
import { admit, parseAddress, type WebCall } from '../http/guard.ts'
import { withMaskedErrors } from '../masking.ts'

const legacyCompat = { enabled: true }
const cardResolver = new DefaultAgentCardResolver({ legacyCompat })
const OLD_CARD_PATH = '.well-known/agent.json'

/** Under the address, never at the root of its host, where another agent's card may be. */
function placesOfCard(url: URL): URL[] {
  if (url.pathname.endsWith('.json')) return [url]
  const under = (path: string): URL => new URL(`${url.origin}${url.pathname.replace(/\/*$/, '/')}${path}${url.search}`)
  return [under(AGENT_CARD_PATH), under(OLD_CARD_PATH), url]
}

/** As the agent wrote it, with the keys that the protocol does not know. */
async function findCard(agent: Site, fetchImpl: typeof fetch): Promise<{ card: JsonObject; text: string }> {
  const url = parseAddress(agent.url)
  const where = `${url.origin}${url.pathname}`
  for (const place of placesOfCard(url)) {
    const headers = { accept: 'application/json', [A2A_VERSION_HEADER]: A2A_PROTOCOL_VERSION }
    const reply = await fetchImpl(place, { headers })
    const text = await reply.text()
    const card = jsonOf(text)
    if (!reply.ok && reply.status !== 404 && reply.status !== 405) {
      throw new Error(`The agent at ${where} answered with status ${reply.status} when asked for its card.`)
    }
    if (reply.ok && isObject(card) && 'name' in card && ('url' in card || 'supportedInterfaces' in card))
      return { card, text }
  }
  throw new Error(`There is no agent card at ${where}. Give the agent’s base address, or that of its card.`)
}

async function readCard(agent: Site, fetchImpl: typeof fetch): Promise<AgentCard> {
  // Cards of 0.3 often leave out what the SDK takes for granted.
  const defaults = { capabilities: {}, skills: [], defaultInputModes: [], defaultOutputModes: [] }
  return cardResolver.normalizeAgentCard({ ...defaults, ...(await findCard(agent, fetchImpl)).card })
}

export async function cardText(agent: Site, call: WebCall): Promise<string> {
  return (await findCard(agent, guardedFetch(agent, call))).text
}

/** Gives a way to make a client for each call, so that a cancellation can outlive the call that was stopped. */
export async function findAgent(agent: Site, call: WebCall): Promise<(signal: AbortSignal) => Promise<Client>> {
  const card = await readCard(agent, guardedFetch(agent, call))
  return (signal) => {
    const options = { fetchImpl: guardedFetch(agent, { ...call, signal }), legacyCompat }
    const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)]
    return new ClientFactory({ transports, cardResolver }).createFromAgentCard(card).catch(() => {
      throw new Refusal(`The card of the agent "${card.name}" offers neither JSON-RPC nor HTTP+JSON.`)
    })
  }
}

/** Asks about the host that the card names for messages, which need not be the card's own. */
export function admitAgent(agent: Site, call: WebCall): Promise<void> {
  return withMaskedErrors(call, async () => {
    const { supportedInterfaces = [] } = await readCard(agent, guardedFetch(agent, call))
    const used = supportedInterfaces.find(({ protocolBinding }) => /^(JSONRPC|HTTP\+JSON)$/i.test(protocolBinding))
    if (used) await admit(parseAddress(used.url), call.guard)
  })
}

/** Returns if the card answers and lists the skill, by its id or its name. */
export function checkAgentSkill(agent: Site, skill: string, call: WebCall): Promise<void> {
  return withMaskedErrors(call, async () => {
    const { name, skills } = await readCard(agent, guardedFetch(agent, call))
    if (skills.some((listed) => listed.id === skill || listed.name === skill)) return
    const ids = skills.map(({ id }) => String(id))
    throw new Refusal(
      `The agent "${name}" has no skill "${skill}".${suggestion(skill, ids) || ' Its card lists none.'}`,
    )
  })
}
