import fs from 'node:fs'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'

test.each([1, 6])('a database of version %d, which was never released, is refused and not touched', (version) => {
  const space = new TestWorkspace()
  new Sqlite(space.databaseFile).exec(`CREATE TABLE runs (id); PRAGMA user_version = ${version}`).close()
  const before = fs.readFileSync(space.databaseFile)
  expect(() => space.service).toThrow(/before Stepwell’s first release.* Move it away.* It is .*stepwell\.db/)
  expect(fs.readFileSync(space.databaseFile).equals(before)).toBe(true)
  expect(fs.readdirSync(space.home)).toEqual(['stepwell.db'])
})
