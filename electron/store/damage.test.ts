import fs from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'

const FLOW = 'nodes: [{id: a, type: set, value: fine}]'

function setAside(space: TestWorkspace) {
  const folder = path.join(space.home, 'damaged')
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : []
  return names.map((name) => fs.readFileSync(path.join(folder, name, 'stepwell.db')))
}

async function used() {
  const space = new TestWorkspace({ flow: FLOW })
  const { run } = await space.run('flow')
  space.service.workflows.keepDraft(space.folder, 'flow', { text: 'unsaved', base: FLOW })
  space.quit()
  return { space, run }
}

/** Overwrites the first page of a table, which opening the file does not read. */
function spoil(space: TestWorkspace, table: string) {
  const sqlite = new Sqlite(space.databaseFile)
  const page = sqlite.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck().get(table)
  sqlite.close()
  fs.writeFileSync(space.databaseFile, fs.readFileSync(space.databaseFile).fill(0xff, (page - 1) * 4096, page * 4096))
}

test.each([
  ['is something else', () => Buffer.from('Something else. '.repeat(100))],
  ['is cut short', (bytes) => bytes.subarray(0, 9000)],
  ['has lost its list of tables', (bytes) => bytes.fill(7, 100, 4096)],
])('a database that %s is set aside whole, and work goes on', async (_, damage) => {
  const { space } = await used()
  const damaged = damage(fs.readFileSync(space.databaseFile))
  fs.writeFileSync(space.databaseFile, damaged)
  expect((await space.run('flow')).output).toBe('fine')
  expect(setAside(space).map((bytes) => bytes.equals(damaged))).toEqual([true])

  space.quit()
  expect(fs.existsSync(path.join(space.service.history.untoldDamage(), 'stepwell.db'))).toBe(true)
  space.service.history.damageWasTold()
  expect([space.service.history.untoldDamage(), space.service.history.use().damaged]).toEqual([null, true])
})

test('damage met in use is set aside at the next start, not under a process that has it open, and drafts are saved', async () => {
  const { space, run } = await used()
  spoil(space, 'events')
  expect(() => space.service.runs.receipt(run)).toThrow('malformed')
  expect(await space.spawn('runs').ended).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Quit every Stepwell'),
  })
  expect(setAside(space)).toEqual([])

  space.quit()
  const commands = await Promise.all([space.spawn('run', 'flow').ended, space.spawn('run', 'flow').ended])
  expect(commands.map(({ stdout }) => stdout)).toEqual(['fine\n', 'fine\n'])
  expect(commands.filter(({ stderr }) => stderr.includes(`moved to ${space.home}`))).toHaveLength(1)
  expect(setAside(space)).toHaveLength(1)
  expect(space.service.history.use().runs).toBe(2)
  expect(space.service.workflows.read(space.folder, 'flow').draft.text).toBe('unsaved')
})

test('a database that was suspected and is sound stays', async () => {
  const { space, run } = await used()
  fs.writeFileSync(`${space.databaseFile}.suspect`, '')
  expect(space.service.runs.receipt(run).output).toBe('fine')
  expect([setAside(space), fs.existsSync(`${space.databaseFile}.suspect`)]).toEqual([[], false])
})
