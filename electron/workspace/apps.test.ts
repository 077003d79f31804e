import { expect, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'
import { loadConnection } from './connection-files.ts'

function loaded(text: string) {
  const space = new TestWorkspace()
  space.write('.agents/connections/c.yaml', text)
  return loadConnection(space.folder, 'c')
}

test('an app supplies what a connection leaves out', () => {
  expect(loaded('app: ntfy').connection).toEqual({ app: 'ntfy', base_url: 'https://ntfy.sh', test: '/v1/account' })
  const own = loaded('app: ntfy\nbase_url: http://127.0.0.1:9\nauth: {type: bearer, token: "{secrets:t}"}')
  expect(own.connection).toMatchObject({ base_url: 'http://127.0.0.1:9', auth: { type: 'bearer' } })
})

test.each(['{token: "{secrets:bot}"}', '{type: bearer, token: "{secrets:bot}"}'])(
  'Telegram’s token goes in the path and in no header: %s',
  (auth) => {
    expect(loaded(`app: telegram\nbase_url: http://127.0.0.1:9/\nauth: ${auth}`).connection).toEqual({
      app: 'telegram',
      base_url: 'http://127.0.0.1:9/bot{secrets:bot}',
      test: '/getMe',
    })
  },
)

test.each([
  ['app: telegarm', /line 1: There is no ready-made app "telegarm".*"telegram"/],
  ['app: ../package', /no ready-made app/],
  ['app: telegram', /token/],
  ['app: gitea\nauth: {token: "{secrets:t}"}', /Give the address of your Gitea/],
  ['app: telegram\nauth:\n  token: 123:abc', /line 3: .*holds no secret/],
  ['app: telegram\nauth: {type: basic, username: me}', /takes only a token/],
])('%j is refused with the reason', (text, fault) => {
  expect(loaded(text).fault).toMatch(fault)
})
