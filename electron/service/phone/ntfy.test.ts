import { expect, test, vi } from 'vitest'
import { startServer } from '../../connectors/http/testing/servers.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

const TOKEN = 'tk_for_these_tests'

test('the access token is in no button, and Test finds a server that lets no button answer', async () => {
  const space = new TestWorkspace({ f: { nodes: [{ id: 'ask', type: 'human_task' }] } })
  const server = await startServer(({ headers }, response) =>
    headers.authorization === `Bearer ${TOKEN}`
      ? response.end('{"id": "a", "event": "open", "topic": "desk"}\n')
      : response.writeHead(403).end(),
  )
  vi.stubEnv('STEPWELL_SECRET_NTFY', TOKEN)
  space.settings({ phone: { ntfy: { server: server.url, topic: 'desk', token: '{secrets:ntfy}' } } })
  await space.run('f')
  await space.service.phone.tick()
  const { body } = server.requests.find(({ method }) => method === 'POST') ?? { body: '' }
  expect(JSON.parse(body).actions[0]).toMatchObject({ action: 'http', url: `${server.url}/desk-answers` })
  expect(body).not.toContain(TOKEN)
  await expect(space.service.phone.test()).rejects.toThrow('ntfy access everyone desk-answers write-only')
})

test.each([
  [{ ntfy: { topic: 'a/b' } }, 'letters, digits'],
  [{ ntfy: { topic: 'a', token: 'tk_plain' } }, 'never the secret itself'],
  [{ details: true }, 'needs one of'],
])('the settings %j are refused', async (phone, reason) => {
  const space = new TestWorkspace()
  space.settings({ phone })
  await expect(space.service.phone.test()).rejects.toThrow(reason)
})
