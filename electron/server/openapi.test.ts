import { Validator } from '@seriousme/openapi-schema-validator'
import { expect, test } from 'vitest'
import { userSettings } from '#shared/settings.ts'
import { routes } from './routes.ts'
import { DESCRIPTION, startApi } from './testing/client.ts'

// The test client holds every reply of the other tests to this description too.

test('the description is valid OpenAPI, and is served with the real address', async () => {
  const api = await startApi()
  const served = await api.get('/openapi.json')
  expect(await new Validator().validate(structuredClone(served))).toEqual({ valid: true })
  expect(served).toEqual({ ...DESCRIPTION, servers: [{ url: api.address }] })
  expect(DESCRIPTION.servers).toEqual([{ url: `http://127.0.0.1:${userSettings.parse({}).api.port}` }])
})

test('it has the real routes and no others', () => {
  const real = routes.routes.filter(({ method }) => method !== 'ALL')
  const described = Object.entries(DESCRIPTION.paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path.replace(/{(\w+)}/g, ':$1')}`),
  )
  expect(described.sort()).toEqual(real.map(({ method, path }) => `${method} ${path}`).sort())
})
