import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { logError } from '../service/app/log.ts'
import { openService } from '../service/service.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { writeSetting } from '../workspace/settings.ts'

const entries = ({ home }) => fs.readdirSync(home).map((name) => path.join(home, name))
const openToOthers = (space) => entries(space).filter((file) => fs.statSync(file).mode & 0o077)

test.skipIf(process.platform === 'win32')(
  'only the owner can read what is made in a folder that is open to all',
  async () => {
    const space = new TestWorkspace({ f: { nodes: [{ id: 'a', type: 'set', value: 'A' }] } })
    fs.chmodSync(space.home, 0o755)
    fs.writeFileSync(space.databaseFile, 'Not a database. '.repeat(100))
    await space.run('f')
    await writeSetting(['mode'], 'ask')
    logError('A test', new Error('to be logged'))
    expect(fs.readdirSync(space.home)).toEqual(
      expect.arrayContaining(['stepwell.db-wal', 'damaged', 'logs', 'settings.yaml']),
    )
    expect(openToOthers(space).filter((file) => fs.statSync(file).size > 0)).toEqual([])
  },
)

test.skipIf(process.platform === 'win32')(
  'what an earlier version left open to others is closed at the next start',
  () => {
    const space = new TestWorkspace()
    space.settings({})
    space.service.appState.set('preferences', '{}')
    for (const name of ['logs', 'damaged']) fs.mkdirSync(path.join(space.home, name))
    for (const file of entries(space)) fs.chmodSync(file, 0o755)
    expect(openToOthers(space)).toHaveLength(6)
    const next = openService()
    onTestFinished(() => next.close())
    expect(openToOthers(space)).toEqual([])
  },
)
