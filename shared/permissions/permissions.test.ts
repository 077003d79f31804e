import { expect, test } from 'vitest'
import { WORKFLOW_KEYS } from '../flow/file/keys.ts'
import { userSettings } from '../settings.ts'
import { decide } from './decide.ts'
import { findRule, parseRule } from './effects.ts'
import { limitMode, MODES } from './modes.ts'

const write = (target, via) => ({ kind: 'write', target, via })

test.each([
  ['write', ['a', 'a/.b'], []],
  ['write(**)', ['a', 'a/b', 'line\nbreak'], []],
  ['write(*.md)', ['a.md', '.a.md'], ['a/b.md', 'a.mdx', 'a.MD']],
  ['Write: briefs/**', ['briefs/a', 'briefs/a/b'], ['briefs2/a', 'x/briefs/a']],
  ['write("./briefs/")', ['briefs/a/b'], ['briefs2']],
  ['write(briefs\\*)', ['briefs/a'], ['briefs/a/b']],
  ['write(**/a.md)', ['a.md', 'x/y/a.md'], ['xa.md']],
  ['write(a/**/b)', ['a/b', 'a/x/y/b'], ['a/xb']],
  ['write(a?c)', ['abc', 'a😀c'], ['a/c', 'ac']],
  ['write({a,b/{c,d}}.{md,txt})', ['a.md', 'b/d.txt'], ['b.md', 'a.csv']],
  ['write(Q1 (final) [a]+{x}$.md)', ['Q1 (final) [a]+{x}$.md'], ['Q1 final a.md']],
  ['write(!a)', ['!a'], ['b']],
  ['write(café)', ['cafe\u0301'], ['cafe']],
  [`write(${'*a'.repeat(25)}b)`, [`${'a'.repeat(60)}b`], ['a'.repeat(60)]],
  ['read', [], ['a']],
])('the rule %s', (rule, covered, others) => {
  expect([...covered, ...others].filter((target) => findRule([rule], write(target)))).toEqual(covered)
})

test.each([
  ['web(https://example.com/)', 'example.com', 'a.example.com'],
  ['web(https://*.example.com/*)', 'a.example.com', 'example.com'],
  ['web(*.bücher.example)', 'a.xn--bcher-kva.example', 'a.bucher.example'],
  ['web([::1])', '::1', '::2'],
  ['web(::1)', '::1', '::2'],
  ['script(images/resize.py)', 'images/resize', 'images/crop'],
  ['script(images)', 'images/resize', 'images2/resize'],
  ['script(*s)', 'images/resize', 'image/sizes'],
  ['mcp(crm)', 'crm:find', 'crm2:find'],
  ['mcp(*delete*)', 'crm:delete_all', 'crm:find'],
  ['email(@example.com)', 'ann@example.com', 'ann@not-example.com'],
  ['email(@*.example.com)', 'ann@eu.example.com', 'ann@example.com'],
  ['email(example.com)', 'ann@example.com', 'ann@not-example.com'],
])('the rule %s means what it seems to', (rule, covered, other) => {
  const { kind } = parseRule(rule)
  expect([covered, other].filter((target) => findRule([rule], { kind, target }, true))).toEqual([covered])
})

test.each([
  'web(example.com:8080)',
  'web([::1]:80)',
  'web(example.com/admin)',
  '',
  'delete(a)',
  'write()',
  'write(a',
  'write(/etc/**)',
  'read(~/a)',
  'read(../a)',
  'read(C:\\a)',
])('%j is no rule', (rule) => {
  expect(parseRule(rule)).toBeUndefined()
})

// The verdicts are for dont-ask, ask, accept-edits, auto and bypass.
const [REFUSED, ASKED, ALLOWED] = [
  'refuse refuse refuse refuse refuse',
  'refuse ask ask ask ask',
  'allow allow allow allow allow',
]
const EVERYTHING = { allow: ['write'], remembered: true }

test.each([
  ['a write with no rule', write('a'), {}, 'refuse ask allow ask allow'],
  ['another effect with no rule', { kind: 'web', target: 'example.com' }, {}, 'refuse ask ask ask allow'],
  ['a read', { kind: 'read', target: '.git/config' }, {}, ALLOWED],
  ['a denied read', { kind: 'read', target: 'a' }, { deny: ['read(a)'] }, REFUSED],
  ['an allow rule', write('a'), { allow: ['write(a)'] }, ALLOWED],
  ['"always"', write('a'), { remembered: true }, ALLOWED],
  ['ask before allow', write('a'), { ...EVERYTHING, ask: ['write(a)'] }, ASKED],
  ['deny before ask', write('a'), { ...EVERYTHING, ask: ['write'], deny: ['write(a)'] }, REFUSED],
  ['deny in another letter case', write('A'), { deny: ['write(a)'] }, REFUSED],
  ['deny by the name of a link', write('real', 'link'), { deny: ['write(link)'] }, REFUSED],
  ['allow by the name of a link', write('real', 'link'), { allow: ['write(link)'] }, 'refuse ask allow ask allow'],
  ['.git', write('inner/.GIT/hooks/x'), EVERYTHING, ASKED],
  ['.agents', write('.agents/workflows/x'), EVERYTHING, ASKED],
  ['.mcp.json', write('.mcp.json'), EVERYTHING, ASKED],
  ['.gitignore', write('.gitignore'), EVERYTHING, ALLOWED],
])('%s, in each mode', (_, effect, { remembered = false, ...given }, verdicts) => {
  const rules = { allow: [], ask: [], deny: [], ...given }
  expect(MODES.map((mode) => decide(effect, { mode, rules, remembered }).verdict).join(' ')).toBe(verdicts)
})

test('a workspace’s mode makes a workflow stricter, and never looser', () => {
  expect(limitMode('bypass', 'ask')).toEqual({ mode: 'ask', reason: expect.stringContaining('limited to ask') })
  expect(limitMode('ask', 'bypass').mode).toBe('ask')
})

test.each([
  ['acceptEdits', 'accept-edits'],
  ['dontAsk', 'dont-ask'],
  ['bypassPermissions', 'bypass'],
  ['Default', 'ask'],
])('the mode %s is read as %s, in a workflow and in the settings', (written, mode) => {
  expect(WORKFLOW_KEYS.mode.schema.parse(written)).toBe(mode)
  const settings = userSettings.parse({ mode: written, workspaces: { '~/shop': { mode: written } } })
  expect(settings).toMatchObject({ mode, workspaces: { '~/shop': { mode } } })
})
