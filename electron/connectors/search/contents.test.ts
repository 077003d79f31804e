import { strToU8, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { contentsOf } from './contents.ts'

test('zips inside a zip share its limit', async () => {
  const inner = zipSync({ 'a.txt': strToU8('tea '.repeat(1000)) })
  const document = { name: 'all.zip', bytes: zipSync({ '1.zip': inner, '2.zip': inner, '3.zip': inner }) }
  const within = (bytes: number) => contentsOf(document, () => undefined, { bytes })
  expect((await within(13_000)).parts.filter(({ text }) => text.includes('tea'))).toHaveLength(3)
  await expect(within(5000)).rejects.toThrow('all.zip unpacks to more than the limit')
})
