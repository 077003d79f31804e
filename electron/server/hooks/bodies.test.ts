import { EventEmitter } from 'node:events'
import { expect, test } from 'vitest'
import { BodyReader } from './bodies.ts'

test('a body that comes byte by byte is read whole, and none of its pieces is kept', async () => {
  const request = Object.assign(new EventEmitter(), { headers: {} })
  const body = new BodyReader().read(request, 15_000, Promise.resolve())
  const text = 'One piece is used for every byte. '.repeat(100)
  const piece = Buffer.alloc(1)
  for (const letter of text) request.emit('data', piece.fill(letter))
  request.emit('end')
  expect(String(await body)).toBe(text)
})
