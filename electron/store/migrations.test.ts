import fs from 'node:fs'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'
import { MIGRATIONS } from './migrations.ts'

test.each([1, 6])('a database of version %d, which was never released, is refused and not touched', (version) => {
  const space = new TestWorkspace()
  new Sqlite(space.databaseFile).exec(`CREATE TABLE runs (id); PRAGMA user_version = ${version}`).close()
  const before = fs.readFileSync(space.databaseFile)
  expect(() => space.service).toThrow(/before Stepwell’s first release.* Move it away.* It is .*stepwell\.db/)
  expect(fs.readFileSync(space.databaseFile).equals(before)).toBe(true)
  expect(fs.readdirSync(space.home)).toEqual(['stepwell.db'])
})

test('released reruns get the run that their line began with, even if that has gone', () => {
  const database = new Sqlite(':memory:').exec(MIGRATIONS[0])
  const add = database.prepare(`INSERT INTO runs (id, workspace, workflow, status, started, progress, head)
    VALUES (?, '/w', 'f', 'done', 0, '{}', ?)`)
  const earlier = { a: undefined, b: 'a', c: 'b', d: 'c', e: 'a', f: 'gone', g: 'f' }
  for (const [id, rerun_of] of Object.entries(earlier)) add.run(id, JSON.stringify({ rerun_of }))
  add.run('damaged', '{')
  const families = database.exec(MIGRATIONS[1]).prepare('SELECT family FROM runs ORDER BY key').pluck().all()
  database.close()
  expect(families).toEqual([null, 'a', 'a', 'a', 'a', 'gone', 'gone', null])
})
