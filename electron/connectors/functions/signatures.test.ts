import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { formatSignature } from '#shared/functions/signature.ts'
import { NUMBER, orNull, recordOf, STRING, UNKNOWN } from '#shared/schema/shape.ts'
import { workspaceWith } from '../processes/testing/workspace.ts'
import { readSignatures } from './signatures.ts'

const SOURCE = `
import type { Far } from './far.ts'
interface Named { name: string }
export interface Order extends Named { total?: number; parts: Order[]; far: Far }
type Size = 's' | -1
/**
 * Prices an order.
 * @param order ignored
 */
export async function price(order: Order, size?: Size): Promise<{ net: number }> { return { net: 1 } }
export const greet = ({ name, times = 2 }: Named & { times: number }, loud = false) => name
function hidden(...words: string[]): void {}
export { hidden as shown }
export const rate = 3
export default function (x) {}
throw new Error('This must not run.')
`

test('exported functions are read without running the module', () => {
  const signatures = readSignatures(workspaceWith({ 'a.ts': SOURCE }), 'a.ts')
  expect(signatures.map(formatSignature)).toEqual([
    'price(order: Order, size?: Size): { net: number }',
    'greet(name: string, times?: number, loud?: boolean): unknown',
    'shown(words?: string[]): void',
    'default(x: unknown): unknown',
  ])
  expect(signatures[0]).toMatchObject({
    description: 'Prices an order.',
    returns: recordOf({ net: NUMBER }),
    parameters: [
      {
        shape: recordOf({ name: STRING, total: orNull(NUMBER), parts: { kind: 'list', item: UNKNOWN }, far: UNKNOWN }),
      },
      { shape: { options: [{ value: 's' }, { value: -1 }] } },
    ],
  })
})

test('an edit is seen', () => {
  const workspace = workspaceWith({ 'a.js': 'export function one() {}' })
  expect(readSignatures(workspace, 'a.js')).toHaveLength(1)
  fs.appendFileSync(path.join(workspace, 'a.js'), '\nexport function two() {}')
  expect(readSignatures(workspace, 'a.js')).toHaveLength(2)
})

test.each([
  ['bad.ts', 'bad.ts, line 2: '],
  ['none.ts', 'there is no such file'],
  ['../out.ts', 'outside the workspace'],
  ['std::maths', 'Use std::math'],
])('%s is refused', (module, message) => {
  expect(() => readSignatures(workspaceWith({ 'bad.ts': '\nexport function (', '../out.ts': '' }), module)).toThrow(
    message,
  )
})
