import fs from 'node:fs'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { readOn } from '#shared/run/log.ts'
import { CHARACTERS_AT_ONCE } from '#shared/slices.ts'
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

test('values of several parts come back the same, compressed, and go with their run', async () => {
  const rows = Array.from({ length: 6001 }, (_, n) => ({ n, mark: n % 2 ? '😀' : '\ud83d' }))
  // Each cut falls in the middle of a surrogate pair, in one of the two.
  const texts = ['', 'a'].map((lead) => lead + '😀'.repeat(CHARACTERS_AT_ONCE + 1))
  const store = openStore(new TestWorkspace().home)
  onTestFinished(() => store.close())
  const { database } = store
  for (const data of [rows, ...texts, texts, [...rows, ...texts], `${texts[0]}\ud83d`]) {
    const row = pack(database, { output: { data } })
    expect(JSON.stringify(unpacker(database)(row)) === JSON.stringify({ output: { data } })).toBe(true)
  }
  expect(unpacker(database, { previews: true })(pack(database, { text: texts[1] })).text).toMatch(/^a😀{999}…$/u)
  expect(database.get('SELECT sum(length(bytes)) AS size FROM large_parts').size).toBeLessThan(1_000_000)
  database.run('DELETE FROM large_values')
  expect(database.all('SELECT hash FROM large_parts')).toEqual([])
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
  expect(space.service.runs.skim(run).run.root.outcome.output.text === text).toBe(true)
  expect(space.service.runs.value(run, 's9', 'output').data.body).toHaveLength(1_000_000)
})
