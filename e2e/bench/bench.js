// `npm run bench [-- section…]`: measures, and writes each section's table into the docs.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { giveUp, root, say } from '../../scripts/setup/project.js'
import { actions } from './actions.js'
import { appends } from './appends.js'
import { canvas, frames } from './canvas.js'
import { chips } from './chips.js'
import { cluster } from './cluster.js'
import { code } from './code.js'
import { connectors } from './connectors.js'
import { databases } from './databases.js'
import { debugging } from './debugging.js'
import { groups, scale, speed, startup, stop } from './engine.js'
import { excel } from './excel.js'
import { files } from './files.js'
import { history } from './history.js'
import { imports } from './imports.js'
import { inbox } from './inbox.js'
import { lists } from './lists.js'
import { mail } from './mail.js'
import { ELECTRON, succeed } from './measuring.js'
import { models } from './models.js'
import { overview } from './overview.js'
import { rows } from './rows.js'
import { retrieval, search } from './search.js'
import { signedWebhooks } from './signed-webhooks.js'
import { waiting } from './waiting.js'
import { webhooks } from './webhooks.js'
import { workers } from './workers.js'

const DOCS = path.join(root, 'docs/performance.md')
const SECTIONS = {
  speed,
  canvas,
  frames,
  chips,
  scale,
  groups,
  stop,
  startup,
  waiting,
  inbox,
  history,
  overview,
  connectors,
  rows,
  actions,
  appends,
  databases,
  files,
  excel,
  lists,
  code,
  search,
  retrieval,
  models,
  imports,
  webhooks,
  signed: signedWebhooks,
  workers,
  mail,
  debugging,
  cluster,
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS)
if (!ELECTRON) giveUp('Start this with: npm run bench')
if (!names.every((name) => Object.hasOwn(SECTIONS, name)))
  giveUp(`The sections are: ${Object.keys(SECTIONS).join(', ')}.`)

const versions = JSON.parse((await succeed(['-p', 'JSON.stringify(process.versions)'])).stdout)
const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model.trim()}, ${Math.round(os.totalmem() / 2 ** 30)} GB, ${os.type()} ${os.arch()}, Electron ${versions.electron} (Node ${versions.node})`

for (const name of names) {
  say(`Measuring ${name}…`)
  const figures = await SECTIONS[name]()
  if (figures === undefined) continue
  const source = `\`npm run bench -- ${name}\`, on ${machine}.`
  console.log(`${figures}\n`)
  const marked = new RegExp(`(<!-- bench:${name} -->).*?(<!-- /bench -->)`, 's')
  const docs = fs.readFileSync(DOCS, 'utf8')
  fs.writeFileSync(
    DOCS,
    docs.replace(marked, (_, start, end) => `${start}\n${figures}\n\n${source}\n${end}`),
  )
}
