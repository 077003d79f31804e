import fs from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { statuses, TestWorkspace } from '../testing/workspace.ts'
import { Database } from './database.ts'
import { LATEST_VERSION } from './migrations.ts'

const FLOW = `nodes: [{id: first, type: set, value: kept}, {id: ask, type: agent, instructions: go}, {id: save, type: save_file, path: out.txt}]
mode: accept-edits
edges: [{from: first, to: ask}, {from: ask, to: save}]`

function otherProgram(space: TestWorkspace) {
  const other = new Sqlite(space.databaseFile)
  onTestFinished(() => void other.close())
  return other
}

async function expectFailedCleanly(space: TestWorkspace, run: string, cause: RegExp) {
  await expect.poll(() => otherProgram(space).prepare('SELECT status FROM runs').pluck().get()).toBe('failed')
  space.quit()
  const receipt = await space.rest(run)
  expect(receipt.error).toMatch(cause)
  expect(statuses(receipt)).toEqual({ first: 'done', ask: 'stopped', save: 'pending' })
  expect(space.read('out.txt')).toBeUndefined()
  expect(otherProgram(space).pragma('integrity_check', { simple: true })).toBe('ok')
}

test('a locked database fails the run with the cause, which is stored once it is free', async () => {
  const space = new TestWorkspace({ flow: FLOW })
  let other: Sqlite.Database
  await space.model(() => {
    other = otherProgram(space).exec('BEGIN IMMEDIATE')
    return 'reply'
  })
  const { run, error } = await space.run('flow')
  expect(error).toMatch(/locked by another program/)
  expect(space.service.runs.running()).toEqual([])
  expect(space.service.runs.summaries(space.folder, 'flow', 1)).toMatchObject([{ status: 'failed', error }])
  other.exec('ROLLBACK')
  await expectFailedCleanly(space, run, /locked by another program/)
})

test('a full disk fails the run with the cause, and damages nothing', async () => {
  const space = new TestWorkspace({ flow: FLOW })
  const opened = vi.spyOn(Database.prototype, 'checkVersion')
  onTestFinished(() => opened.mockRestore())
  await space.model(() => {
    // SQLite meets this limit as it does a full disk. It holds for one connection, so it is set on the engine's.
    opened.mock.contexts[0].get('PRAGMA max_page_count = 1')
    return 'x'.repeat(200_000)
  })
  await expectFailedCleanly(space, (await space.run('flow')).run, /disk is full/)
})

test('a newer database is refused, and not touched', async () => {
  const space = new TestWorkspace({ flow: FLOW })
  new Sqlite(space.databaseFile).exec(`CREATE TABLE future (a); PRAGMA user_version = ${LATEST_VERSION + 1}`).close()
  const before = fs.readFileSync(space.databaseFile)
  expect(() => space.service).toThrow(/newer Stepwell/)
  expect(fs.readFileSync(space.databaseFile).equals(before)).toBe(true)
  expect(fs.readdirSync(space.home)).toEqual(['stepwell.db'])
})

test('a database that becomes newer while it is open takes no run, answer or stop', async () => {
  const space = new TestWorkspace({ flow: 'nodes: [{id: person, type: human_task}]' })
  const { run, tasks } = await space.run('flow')
  const other = otherProgram(space).exec(`PRAGMA user_version = ${LATEST_VERSION + 1}`)
  const version = other.pragma('data_version')
  await expect(space.start('flow')).rejects.toThrow(/newer Stepwell/)
  await expect(space.answer(tasks[0], 'approve')).rejects.toThrow(/newer Stepwell/)
  expect(() => space.service.runs.stop(run)).toThrow(/newer Stepwell/)
  expect(other.pragma('data_version')).toEqual(version)
})

test('a process that has lost its run shows what the new owner made of it', async () => {
  const space = new TestWorkspace({ flow: FLOW })
  const model = await space.model(async () => {
    if (model.requests.length > 1) return 'theirs'
    // As a program that cleans up old files might.
    fs.rmSync(path.join(space.home, 'locks'), { recursive: true })
    await space.spawn('resume', space.service.runs.running()[0].run).ended
    return 'ours'
  })
  const run = await space.start('flow')
  await expect.poll(() => model.requests).toHaveLength(2)
  await model.requests[0].closed
  // Its late reply has been dealt with by the time that a later one has.
  await space.run('flow')
  expect(await space.rest(run)).toMatchObject({ status: 'done', output: 'theirs' })
})
