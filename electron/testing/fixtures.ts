import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { parse, stringify } from 'yaml'
import { hasEnded } from '#shared/run/events.ts'
import type { Receipt } from '#shared/run/receipt.ts'
import type { Clock } from './clock.ts'
import type { Script } from './model.ts'
import { statuses, type TestWorkspace } from './workspace.ts'

// A fixture is what one version of Stepwell left on a disk, and what that version went on to make of it.

export interface Fixture {
  now: number
  /** Each run as it stood, and as it ended. */
  runs: Record<string, { stood: object; ended: object }>
  /** The workspace. */
  files: Record<string, string>
  /** When files were last written, in seconds, where a worker goes by that. */
  modified?: Record<string, number>
  /** As SQL, so that it can be read, and opened in another folder. */
  database: string
}

const FOLDER = path.join(import.meta.dirname, '../store/fixtures')
const WORKSPACE = '/the/workspace'
export const DAY = 86_400_000

export function fixtureFile(version: number | string): string {
  return path.join(FOLDER, `v${version}.yaml`)
}

export function fixtureVersions(): number[] {
  return fs.readdirSync(FOLDER).flatMap((name) => Number(/^v(\d+)\.yaml$/.exec(name)?.[1]) || [])
}

export function writeFixture(version: number, fixture: Fixture): void {
  const heading = '# Made by `npm run fixture`. It stands for what people have stored, so it is never edited.\n'
  fs.writeFileSync(fixtureFile(version), heading + stringify(fixture, { lineWidth: 0 }))
}

export function dumpOf({ databaseFile, folder }: TestWorkspace): string {
  const sqlite = new Sqlite(databaseFile)
  const column = (sql: string): string[] => sqlite.prepare(sql).pluck().all() as string[]
  const rowsOf = (table: string): string[] => {
    const values = column(`SELECT 'quote(' || name || ')' FROM pragma_table_info('${table}')`).join(` || ',' || `)
    return column(`SELECT 'INSERT INTO ${table} VALUES (' || ${values} || ')' FROM ${table}`)
  }
  const statements = [
    ...column(`SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite_%'`),
    ...column(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'`).flatMap(rowsOf),
    'DELETE FROM sqlite_sequence',
    ...rowsOf('sqlite_sequence'),
    `PRAGMA user_version = ${sqlite.pragma('user_version', { simple: true })}`,
  ]
  sqlite.close()
  return `${statements.join(';\n')};\n`.replaceAll(folder, WORKSPACE)
}

export function restore(version: number | string, space: TestWorkspace): Fixture {
  const fixture: Fixture = parse(fs.readFileSync(fixtureFile(version), 'utf8'))
  for (const [file, text] of Object.entries(fixture.files)) space.write(file, text)
  for (const [file, time] of Object.entries(fixture.modified ?? {}))
    fs.utimesSync(path.join(space.folder, file), time, time)
  new Sqlite(space.databaseFile).exec(`BEGIN; ${fixture.database.replaceAll(WORKSPACE, space.folder)} COMMIT`).close()
  return fixture
}

/** What must read the same in every later version. Wording may change, so no message is in it. */
export function gistOf(receipt: Receipt): object {
  const { workflow, status, output, usage, tasks } = receipt
  return {
    workflow,
    status,
    output: (output?.length ?? 0) > 100 ? hash('sha256', String(output)) : output,
    tokens: [usage.input, usage.output],
    steps: statuses(receipt),
    tasks: tasks.map(({ kind }) => kind),
  }
}

export const MODEL: Script = ({ line, results }) =>
  line === 'Write it down' && results.length === 0
    ? { calls: [['write_file', { path: 'agent.txt', content: 'noted' }]] }
    : `Did: ${line}`

const YES = { form: 'approve', approval: 'approve', interrupted: 'retry', changed: 'as-started' }

/** Says yes to every task, and then lets the timers fall due. */
export async function finish(space: TestWorkspace, clock: Clock, runs: string[]): Promise<Receipt[]> {
  const answerAll = async (run: string): Promise<Receipt> => {
    let receipt = await space.rest(run)
    while (receipt.tasks[0] && !hasEnded(receipt.status))
      receipt = await space.answer(receipt.tasks[0], YES[receipt.tasks[0].kind])
    return receipt
  }
  for (const run of runs) await answerAll(run)
  clock.pass(40 * DAY)
  const receipts = []
  for (const run of runs) receipts.push(await answerAll(run))
  return receipts
}
