// node rows.js <sql>: in.csv through SQL to out.csv, with Papa Parse and SQLite alone.
import fs from 'node:fs'
import Sqlite from 'better-sqlite3'
import Papa from 'papaparse'

const began = performance.now()
const { data, meta } = Papa.parse(fs.readFileSync('in.csv', 'utf8'), { header: true, skipEmptyLines: true })
const database = new Sqlite(':memory:')
database.exec('CREATE TABLE input (id INTEGER, customer TEXT, day TEXT, quantity INTEGER, price REAL)')
const insert = database.prepare(`INSERT INTO input VALUES (${meta.fields.map((name) => `@${name}`)})`)
database.transaction(() => {
  for (const row of data) insert.run(row)
})()
fs.writeFileSync('out.csv', `${Papa.unparse(database.prepare(process.argv[2]).all(), { newline: '\n' })}\n`)
console.log(performance.now() - began)
