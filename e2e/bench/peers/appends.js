// node appends.js <shape> <size> <folder>: no engine at all, only a durable commit and a write for each row.
import fs from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'

const [, size, scratch] = process.argv.slice(2)
const folder = fs.mkdtempSync(path.join(scratch, 'appends-'))
const database = new Sqlite(path.join(folder, 'intents.db'))
database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE intents (row TEXT)')
const insert = database.prepare('INSERT INTO intents VALUES (?)')
const file = path.join(folder, 'rows.csv')

const began = performance.now()
for (let id = 0; id < Number(size); id++) {
  const row = `${id},Customer ${id}\n`
  insert.run(row)
  fs.appendFileSync(file, row)
}
const ms = performance.now() - began
console.log(JSON.stringify({ ms, result: fs.readFileSync(file, 'utf8').trim().split('\n').length }))
