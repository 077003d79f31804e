import fs from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { dataPath } from '../../connectors/documents/package-data.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { languageCalls as calls } from './languages.ts'

const bytes = gunzipSync(fs.readFileSync(dataPath('english')))

test('a language is added only if it works, and can be removed', async () => {
  new TestWorkspace({})
  for (const bad of [
    { name: 'deu.traineddata', bytes: Buffer.from('<!DOCTYPE html>') },
    { name: 'deu.traineddata', bytes: bytes.subarray(0, 100_000) },
    { name: '../deu.traineddata', bytes },
  ])
    await expect(calls['languages.add'](bad)).rejects.toThrow('is not a language that OCR can use')
  expect(calls['languages.list']({})).toEqual([])
  await calls['languages.add']({ name: 'enm (1).traineddata', bytes })
  expect(calls['languages.list']({})).toEqual(['enm'])
  await calls['languages.remove']({ code: 'enm' })
  expect(calls['languages.list']({})).toEqual([])
})
