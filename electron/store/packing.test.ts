import fs from 'node:fs'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { readOn } from '#shared/run/log.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { pack, unpacker } from './packing.ts'
import { openStore } from './store.ts'

test('whatever is packed comes back the same', async () => {
  const store = openStore(new TestWorkspace().home)
  onTestFinished(() => store.close())
  const hashes = new Map()
  const long = fc.constantFrom('a', '\0', '"', '😀', '\ud83d', '1').map((text) => text.repeat(5000))
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), long, fc.array(long, { maxLength: 2 }))
  const parts = fc.dictionary(fc.constantFrom('text', 'data', '__proto__', '$large', 'details'), value)
  const record = fc.dictionary(fc.constantFrom('output', 'values', 'task', 'items', 'error'), fc.oneof(value, parts))
  const property = fc.property(record, (given) => {
    expect(JSON.stringify(unpacker(store.database)(pack(store.database, given, hashes)))).toBe(JSON.stringify(given))
  })
  await fc.assert(property, { seed: 1, numRuns: 120 })
})

test('a large value passed down many steps is stored once, and a window gets a preview', async () => {
  const ids = Array.from({ length: 30 }, (_, index) => `s${index}`)
  const nodes = ids.map((id, index) =>
    index === 0 ? { id, type: 'read_file', path: 'big.json' } : { id, type: 'set', value: '{{ incoming.data }}' },
  )
  const space = new TestWorkspace({
    flow: { nodes, edges: ids.slice(1).map((to, index) => ({ from: ids[index], to })) },
  })
  const text = JSON.stringify({ body: 'x'.repeat(1_000_000) })
  space.write('big.json', text)
  const { run, output } = await space.run('flow')
  expect(output === text).toBe(true)
  space.quit()
  expect(fs.statSync(space.databaseFile).size).toBeLessThan(1_900_000)

  const { events } = space.service.runs.follow(run, 0)
  expect(JSON.stringify(events).length).toBeLessThan(100_000)
  expect(readOn(undefined, events).run.root.outcome.output.text).toMatch(/^\{"body":"x{1000}/)
  expect(space.service.runs.value(run, 's9', 'output').data.body).toHaveLength(1_000_000)
})
