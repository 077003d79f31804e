// A command that uses the pool: `parent.ts <sql> [database]`.
import { registerHooks } from 'node:module'
import { fileURLToPath } from 'node:url'

registerHooks({
  load: (url, context, next) =>
    url.endsWith('?modulePath')
      ? { format: 'module', shortCircuit: true, source: `export default ${JSON.stringify(fileURLToPath(url))}` }
      : next(url, context),
})

const { runSql } = await import('../../sql/run-sql.ts')
const [sql = '', database] = process.argv.slice(2)
const call = { workspace: process.cwd(), sql, database, allowWrites: true }
console.log(JSON.stringify((await runSql(call, new AbortController().signal)).data))
