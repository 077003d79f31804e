import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import type { Json, JsonObject } from '#shared/value.ts'
import { NEVER, workspaceWith } from '../processes/testing/workspace.ts'
import { callFunction } from './call-function.ts'

const FILES = {
  'lib/tax.ts': "import rates from '../rates.json'\nexport const tax = (n: number): number => n * rates.vat",
  'lib/fail.ts': 'type A = 1\n\nexport function fail(): never {\n  throw new TypeError("No luck")\n}',
  'rates.json': '{"vat": 0.5, "id": 9007199254740993}',
  '../out.ts': 'export const secret = 1',
}

function call(source: string, given: JsonObject = {}, timeLimitMs?: number): Promise<Json> {
  const workspace = workspaceWith({ ...FILES, 'a.ts': source })
  fs.symlinkSync('../out.ts', path.join(workspace, 'link.ts'))
  return callFunction({ workspace, module: 'a.ts', name: 'f', arguments: given, timeLimitMs }, NEVER)
}

test.each<[string, JsonObject, Json]>([
  ['export const f = (name: string, times: number) => name.repeat(times)', { times: 2, name: 'é\0😀' }, 'é\0😀é\0😀'],
  ['export const f = (a = 1, { b = 2, c }, ...d: number[]) => [a, b, c, d]', { a: null, c: 3, d: [4] }, [1, 2, 3, [4]]],
  ['const n = await 2\nexport async function f() { console.log(n); return await n }', {}, 2],
  ["import { tax } from './lib/tax'\nexport const f = () => tax(4)", {}, 2],
  ["export const f = async () => (await import('./lib/tax.js')).tax(4)", {}, 2],
  ["import rates from './rates.json'\nexport const f = () => [rates.id]", {}, ['9007199254740993']],
  ['export function f() {}', {}, null],
  [
    'export const f = () => [new Set([1]), 2n ** 64n, new Date(0)]',
    {},
    [[1], '18446744073709551616', '1970-01-01T00:00:00.000Z'],
  ],
  ['export const f = () => [typeof process, typeof fetch, typeof std]', {}, ['undefined', 'undefined', 'undefined']],
])('%s', async (source, given, result) => {
  expect(await call(source, given)).toEqual(result)
})

test.each([
  ['export const f = (n: number) => n', 'The argument "n" of f is missing.'],
  ['export const g = () => 1', 'a.ts exports no function "f".'],
  ["import { fail } from './lib/fail.ts'\nexport const f = () => fail()", 'lib/fail.ts, line 4: TypeError: No luck.'],
  ['export const f = () => { throw "plain" }', 'a.ts: plain.'],
  ['\nexport const f = () => fetch("x")', /a.ts, line 2: .*has no network/],
  ['\nenum A { b }\nexport const f = () => 1', /a.ts, line 2: .*enum/],
  ["import { A } from './lib/fail.ts'\nexport const f = () => 1", 'import type'],
  ["import fs from 'node:fs'\nexport const f = () => 1", 'a.ts cannot import "node:fs"'],
  ["import '../out.ts'\nexport const f = () => 1", 'outside the workspace'],
  ["import './link.ts'\nexport const f = () => 1", 'outside the workspace'],
  ["import './none'\nexport const f = () => 1", 'There is no such'],
  ['export const f = () => ({ n: 1 / 0 })', 'not a finite number'],
  ['export const f = () => { const a = []; a.push(a); return a }', 'circular'],
  ['export const f = () => new Promise(() => {})', 'nothing will settle'],
  ['export const f = (): number => f() + 1', 'too deeply'],
  ['export const f = () => { const a = []; for (;;) a.push(new ArrayBuffer(2e7)) }', 'MB of memory'],
])('%s fails', async (source, message) => {
  await expect(call(source)).rejects.toThrow(message)
  expect(await call('export const f = () => 1')).toBe(1)
})

test('an endless loop meets the time limit, which it cannot catch', async () => {
  const source = 'export function f() {\n  for (;;) try { for (;;); } catch {}\n}'
  await expect(call(source, {}, 100)).rejects.toThrow(/a.ts.*f passed the limit of 100 ms/)
})

test('calls share no state', async () => {
  const workspace = workspaceWith({
    'a.js': 'let n = 0\nexport const f = () => ++n + (globalThis.m = (globalThis.m ?? 0) + 1)',
  })
  const once = (): Promise<Json> => callFunction({ workspace, module: 'a.js', name: 'f', arguments: {} }, NEVER)
  expect([await once(), await once()]).toEqual([2, 2])
})

test('a result of many megabytes is given, and so is the next', async () => {
  for (const length of [20_000_000, 3])
    expect(String(await call('export const f = (length) => "x".repeat(length)', { length })).length).toBe(length)
})
