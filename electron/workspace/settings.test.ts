import fs from 'node:fs'
import path from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'
import { readPolicy, readSettings, settingsFile, workspaceMode, writeSetting } from './settings.ts'

afterEach(() => vi.unstubAllEnvs())

function withSettings(content) {
  const space = new TestWorkspace()
  fs.writeFileSync(settingsFile(), content)
  return space
}

test('with no file there are defaults, and the first edit makes one', async () => {
  new TestWorkspace()
  expect(readSettings()).toMatchObject({ mode: 'auto', permissions: { allow: [], ask: [], deny: [] } })
  await writeSetting(['permissions', 'deny'], ['write'])
  expect(readSettings().permissions.deny).toEqual(['write'])
})

test.each([
  ['mode: ask\n\tmodel: a/b', /line 2: .*tab/],
  ['mode: ask\npermisions: {}', /line 2: .*Did you mean "permissions"/],
  ['permissions:\n  deny:\n    - write\n    - remove(a)', /line 4: .*"deny" needs a rule/],
  ['permissions:\n  allow: [web(localhost:8080)]', /line 2: .*port or path.* Write web\(localhost\)\.$/],
  ['permissions:\n  deny:\n    - web:https://a.test/admin', /line 3: .* Write web\(a\.test\)\.$/],
  ['permissions:\n  allow: [script(kit/*.py)]', /line 2: .*by their extension/],
  ['api: {port: "7000"}', /line 1: "port" needs a whole number .* Take its quotes off/],
  ['web: {enabled: "false"}', /line 1: "enabled" needs true or false. Take its quotes off/],
  ['\nmodel: gpt', /line 2: "model" needs a provider/],
  ['providers:\n  local:\n    base_url: localhost:1', /line 3: "base_url" needs an address/],
  ['workspaces:\n  shop: {mode: ask}', /line 2: "shop" needs to be a folder’s whole path/],
  [Buffer.from('# café', 'latin1'), /not UTF-8/],
])('wrong settings are refused, and not written over: %#', async (content, message) => {
  withSettings(content)
  expect(readSettings).toThrow(message)
  await expect(writeSetting(['mode'], 'bypass')).rejects.toThrow(message)
  expect(fs.readFileSync(settingsFile())).toEqual(Buffer.from(content))
})

test('a link to settings that are away does not count as no settings', () => {
  new TestWorkspace()
  fs.symlinkSync('away.yaml', settingsFile())
  expect(readSettings).toThrow('cannot be read')
})

test('edits made at once all land, and keep comments and line ends', async () => {
  withSettings('\uFEFF# Mine\r\nmode: ask  # careful\r\nmodel: a/b\r\n')
  await Promise.all([writeSetting(['mode'], 'auto'), writeSetting(['model'], 'c/d')])
  expect(fs.readFileSync(settingsFile(), 'utf8')).toBe('\uFEFF# Mine\r\nmode: auto  # careful\r\nmodel: c/d\r\n')
})

test('an edit that would make the file wrong is refused', async () => {
  withSettings('mode: ask\n')
  await expect(writeSetting(['mode'], 'wild')).rejects.toThrow('"mode" needs to be')
  expect(readSettings().mode).toBe('ask')
})

test('a workspace’s own mode is found however its path is spelled', () => {
  const { folder, home } = withSettings('mode: bypass\nworkspaces:\n  ~/workspace/: {mode: default}')
  vi.stubEnv('HOME', path.dirname(folder))
  expect([folder, home].map((place) => workspaceMode(readSettings(), place))).toEqual(['ask', 'bypass'])
})

function policy(text) {
  const space = new TestWorkspace()
  space.write('policy.yaml', text)
  return readPolicy(path.join(space.folder, 'policy.yaml'))
}

test.each(['deny: [write]\nask:', 'mode: ask\npermissions: {deny: [write]}'])('the policy %j is read', (text) => {
  expect(policy(text)).toEqual({ allow: [], ask: [], deny: ['write'] })
})

test.each([
  ['deny: write', /line 1: "deny" needs a list/],
  ['permissions:\n  allow: []\n  denny: [write]', /line 3: .*Did you mean "deny"/],
  ['deny: [write]\npermissions: {allow: [write]}', /line 2: It has no key "permissions"/],
])('the policy %j is refused', (text, message) => {
  expect(() => policy(text)).toThrow(message)
})

test('a mail account’s user and password keep their digits', () => {
  withSettings('email:\n  work: {host: mail.test, port: 0587, user: 00417, password: 1e3}')
  expect(readSettings().email.work).toEqual({ host: 'mail.test', port: 587, user: '00417', password: '1e3' })
})
