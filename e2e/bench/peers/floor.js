// node floor.js <shape> <size> <folder>: no engine at all, only two commits for each step.
import fs from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'

const [, size, folder] = process.argv.slice(2)
const database = new Sqlite(path.join(fs.mkdtempSync(path.join(folder, 'floor-')), 'events.db'))
database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE events (body TEXT)')
const insert = database.prepare('INSERT INTO events VALUES (?)')

let result = 0
const began = performance.now()
for (let step = 0; step < Number(size); step++) {
  insert.run(JSON.stringify({ type: 'started', step }))
  result += 1
  insert.run(JSON.stringify({ type: 'done', step, result }))
}
console.log(JSON.stringify({ ms: performance.now() - began, result }))
