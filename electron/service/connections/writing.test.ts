import { expect, test } from 'vitest'
import { startServer } from '../../connectors/http/testing/servers.ts'
import { chain } from '../../steps/testing/spaces.ts'

const bearer = (url, token) => ({ base_url: url, test: '/me', auth: { type: 'bearer', token } })

test.each([
  ['it shared one with', 'shared', false],
  ['names the one that it would get', 'Live-Token', true],
])('a typed token never reaches a connection that %s', async (_, key, isNew) => {
  const [live, staging] = [await startServer((_, reply) => reply.end()), await startServer((_, reply) => reply.end())]
  const space = chain([])
  const { connections } = space.service
  const named = JSON.stringify(bearer(staging.url, `{secrets:${key}}`))
  for (const name of isNew ? ['staging'] : ['staging', 'live']) space.write(`.agents/connections/${name}.yaml`, named)
  await connections.save(space.folder, 'live', bearer(live.url, 'live-55aa77cc'), { isNew, inMemory: true })
  await connections.test(space.folder, 'live')
  expect(live.requests[0].headers.authorization).toBe('Bearer live-55aa77cc')
  await expect(connections.test(space.folder, 'staging')).rejects.toThrow(`The secret "${key}" is not set`)
})
