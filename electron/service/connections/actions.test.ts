import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { startServer } from '../../connectors/http/testing/servers.ts'
import { SHOP } from '../../steps/testing/descriptions.ts'
import { chain } from '../../steps/testing/spaces.ts'
import { composeCalls } from '../compose/calls.ts'
import { digestsOf } from '../triggers/dependencies.ts'
import { WorkspaceCheck } from '../workflows/checking.ts'
import { listActions } from './actions.ts'

const ADD = { type: 'action', connection: 'shop', operation: 'addNote', arguments: { id: 1, body: { text: 'x' } } }
const FILE = '.agents/connections/shop.yaml'

/** Over the size at which what is read of it is kept. */
const LARGE = {
  ...SHOP,
  paths: {
    ...Object.fromEntries(
      Array.from({ length: 600 }, (_, index) => [`/a${index}`, { get: { summary: `List things ${'x'.repeat(200)}` } }]),
    ),
    ...SHOP.paths,
  },
}

async function connected(steps, description = SHOP) {
  const shop = await startServer((_, response) => response.end('{"id": 7}'))
  const space = chain(steps)
  space.write('shop.yaml', stringify(description))
  space.write(FILE, JSON.stringify({ openapi: 'shop.yaml', base_url: shop.url }))
  return { shop, space }
}

test('an agent calls the operations that it was given, and a saved test replays that without the server', async () => {
  const { shop, space } = await connected([{ type: 'agent', agent: 'clerk', instructions: 'Help.' }, ADD])
  space.write('.agents/agents/clerk.md', '---\ntools: ["action:shop:addNote"]\n---\nHelp.')
  const model = await space.model(({ results }) =>
    results.length === 2
      ? results.join('\n')
      : { calls: [['shop__addNote', { id: 'A', body: { text: results[0] ? 'Hi' : null } }]] },
  )
  const { run, steps } = await space.run('flow', { input: 'Add a note' })
  expect(model.requests[0].body.tools).toMatchObject([
    {
      function: {
        name: 'shop__addNote',
        parameters: { required: ['id', 'body'], properties: { body: { required: ['text'] } } },
      },
    },
  ])
  expect(JSON.stringify(model.requests[2].body)).toMatch(/body\.text.* is needed/)
  expect(steps.map(({ status }) => status)).toEqual(['done', 'done'])
  expect(shop.requests.map(({ url, body }) => url + body)).toEqual([
    '/orders/A/notes{"text":"Hi"}',
    '/orders/1/notes{"text":"x"}',
  ])
  await space.service.debugging.saveTest(run)
  expect(await space.service.debugging.runTests(space.folder, 'flow')).toMatchObject([{ problems: [] }])
  expect(shop.requests).toHaveLength(2)
})

test('a step gives the model an action that no agent’s file names, and its worker notices an edit of that', async () => {
  const { shop, space } = await connected([{ type: 'agent', instructions: 'Help.', tools: ['action:shop:addNote'] }])
  await space.model(({ results }) => results[0] ?? { calls: [['shop__addNote', ADD.arguments]] })
  await space.run('flow', { input: 'Add a note' })
  expect(shop.requests).toMatchObject([{ method: 'POST', url: '/orders/1/notes' }])

  space.write('.agents/workers/w/WORKER.md', '---\nworkflow: flow\nschedule: every day at 9:00\n---\n')
  const before = digestsOf({ workspace: space.folder, name: 'w' })
  space.write('shop.yaml', stringify(SHOP).replace('post:', 'delete:'))
  expect(digestsOf({ workspace: space.folder, name: 'w' })).not.toEqual(before)
})

test('a step’s tool that names no operation keeps the workflow from running', async () => {
  const { space } = await connected([{ type: 'agent', instructions: 'Help.', tools: ['action:shop:addNot'] }])
  await expect(space.run('flow')).rejects.toThrow('Did you mean "addNote"?')
})

test('an action that only an agent’s file names is checked for the steps that get it', async () => {
  const { space } = await connected([{ type: 'agent', agent: 'clerk', instructions: 'Help.' }])
  space.write('.agents/agents/clerk.md', '---\ntools: ["action:shop:addNot"]\n---\nHelp.')
  space.workflow('narrow', { nodes: [{ id: 'a', type: 'agent', agent: 'clerk', instructions: 'Help.', tools: [] }] })
  const checked = await new WorkspaceCheck(space.folder).all()
  expect(checked.map(({ problems }) => problems.map(({ message }) => message))).toEqual([
    [expect.stringMatching(/"clerk".*Did you mean "addNote"/)],
    [],
  ])
})

test('the composer is told the operations that have the user’s words, and its draft is held to them', async () => {
  const { space } = await connected([{ type: 'set', value: 1 }], LARGE)
  const draft = (step) => `{"name": "note"}\n\`\`\`yaml\n${stringify({ nodes: [{ id: 'a', ...step }] })}\`\`\``
  const model = await space.model(() => draft(model.requests.length === 1 ? { ...ADD, arguments: { id: 1 } } : ADD))
  const turns = [{ kind: 'user', text: 'Add notes to an order' }]
  const composed = await composeCalls(space.service)['compose.workflow']({ id: 'one', workspace: space.folder, turns })
  expect(model.requests[0].system).toContain(
    'operation addNote: Add a note to an order | arguments {id: string, body: {text: string, count?: integer',
  )
  expect(model.requests[0].system.match(/^- connection shop/gm)).toHaveLength(12)
  expect(model.requests[1].prompt).toContain('"body.text" is needed')
  expect(composed.outcome).toBe('draft')
})

test('an edit of a large description is noticed, by the next run and by a worker', async () => {
  const { shop, space } = await connected([ADD], LARGE)
  space.write('.agents/workers/w/WORKER.md', '---\nworkflow: flow\nschedule: every day at 9:00\n---\n')
  const before = digestsOf({ workspace: space.folder, name: 'w' })
  await space.run('flow')
  space.write('shop.yaml', stringify(LARGE).replace('post:', 'delete:'))
  await space.run('flow')
  expect(shop.requests.map(({ method }) => method)).toEqual(['POST', 'DELETE'])
  expect(digestsOf({ workspace: space.folder, name: 'w' })).not.toEqual(before)
})

test('a refresh takes the new description, and keeps the old one where the new is broken', async () => {
  const replies = [SHOP, { ...SHOP, paths: { '/one': { get: {} } } }, 'Down for the night']
  const docs = await startServer((_, response) => response.end(stringify(replies.shift())))
  const space = chain([ADD])
  space.write(FILE, JSON.stringify({ openapi: docs.url, base_url: docs.url }))
  expect(await listActions(space.folder)).toMatchObject([{ isUnfetched: true }])
  const refresh = async () => (await space.command('connect', 'shop', '--refresh')).stderr
  expect([await refresh(), await refresh()]).toEqual(['It has 2 actions.\n', 'It has 1 action.\n'])
  expect(await refresh()).toMatch(/connection "shop".*neither OpenAPI/)
  expect(await listActions(space.folder)).toMatchObject([{ operations: [{ id: 'GET /one' }] }])
})

test.each(['a file', 'an address'])('only acting on an item deals with it, with a description at %s', async (at) => {
  const each = { for_each: 'steps.b.data', keep_going: false }
  const failing = { ...ADD, ...each, arguments: { id: '{{ input }}', body: { text: '{{ item }}' } } }
  const lookUp = { ...ADD, ...each, operation: 'listOrders', arguments: { cursor: '{{ item }}' } }
  const lastFails = { type: 'read_file', path: 'gone.txt' }
  const { shop, space } = await connected([
    { type: 'set', value: ['one'] },
    { type: 'only_new' },
    lookUp,
    failing,
    lastFails,
  ])
  const docs = await startServer((_, response) => response.end(stringify(SHOP)))
  if (at === 'an address') space.write(FILE, JSON.stringify({ openapi: docs.url, base_url: shop.url }))
  for (const input of ['..', '7', '8']) await space.run('flow', { input })
  expect(shop.requests.map(({ method, url }) => `${method} ${url}`)).toEqual([
    'GET /orders?cursor=one',
    'GET /orders?cursor=one',
    'POST /orders/7/notes',
  ])
})
