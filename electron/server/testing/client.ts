import { once } from 'node:events'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { Agent, EventSource } from 'undici'
import { expect, onTestFinished } from 'vitest'
import { parse } from 'yaml'
import { TestWorkspace } from '../../testing/workspace.ts'
import { listen } from '../listening.ts'
import source from '../openapi.yaml?raw'
import { apiToken } from '../token.ts'

export const DESCRIPTION = parse(source)
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(DESCRIPTION, 'api')

export const GREET = {
  description: 'Greets someone.',
  inputs: [{ name: 'times', type: 'number', default: 1 }],
  nodes: [{ id: 'say', type: 'set', value: 'Hello {{ input }} x{{ inputs.times }}' }],
}

export function asking(form = undefined) {
  return { nodes: [{ id: 'ask', type: 'human_task', instructions: 'Refund {{ input }}?', form }] }
}

/** Holds a reply to what the OpenAPI file says of its route and status. */
function expectAsDescribed(method, pathname, status, body) {
  const paths = Object.keys(DESCRIPTION.paths)
  const path = paths.find((path) => new RegExp(`^${path.replace(/{\w+}/g, '[^/]+')}$`).test(pathname))
  const responses = DESCRIPTION.paths[path]?.[method.toLowerCase()]?.responses
  const place = `#/paths/${encodeURIComponent(path?.replaceAll('/', '~1'))}/${method.toLowerCase()}/responses/${status}`
  const response = status >= 400 ? '#/components/responses/Fault' : (responses[status].$ref ?? place)
  const validate = ajv.getSchema(`api${response}/content/application~1json/schema`)
  expect(validate(body) || validate.errors).toBe(true)
}

/** The real service and the real API on a free port, with a client of it. */
export async function startApi(workflows = {}) {
  const space = new TestWorkspace(workflows)
  space.service.supervisor.start()
  const { address, close } = await listen({ service: space.service, workspace: () => space.folder }, 0)
  onTestFinished(close)
  const authorization = `Bearer ${apiToken()}`

  /** A body that is not text or bytes is sent as JSON. */
  async function send(method, path, given = undefined, headers = {}) {
    const isRaw = given === undefined || typeof given === 'string' || given instanceof Uint8Array
    const reply = await fetch(`${address}/v1${path}`, {
      method,
      headers: { authorization, ...(!isRaw && { 'content-type': 'application/json' }), ...headers },
      body: isRaw ? given : JSON.stringify(given),
    })
    const body = await reply.json()
    expectAsDescribed(method, new URL(reply.url).pathname, reply.status, body)
    return { status: reply.status, body, headers: reply.headers }
  }

  /** Calls `hear` with each event's data and name. `ended` resolves when the server has closed the stream. */
  function watch(path, hear, more = {}) {
    const dispatcher = new Agent().compose(
      (dispatch) => (options, handler) =>
        dispatch({ ...options, headers: { ...options.headers, authorization, ...more } }, handler),
    )
    const stream = new EventSource(`${address}/v1${path}`, { node: { dispatcher } })
    onTestFinished(() => stream.close())
    for (const name of ['message', 'receipt']) stream.addEventListener(name, ({ data }) => hear(JSON.parse(data), name))
    return { opened: once(stream, 'open'), ended: once(stream, 'error').then(() => stream.close()) }
  }

  return {
    space,
    address,
    authorization,
    close,
    send,
    watch,
    get: async (path) => (await send('GET', path)).body,
    post: (path, body = undefined, headers = {}) => send('POST', path, body, headers),
    run: async (workflow, input = '') => (await send('POST', '/runs?wait=true', { workflow, input })).body,
  }
}
