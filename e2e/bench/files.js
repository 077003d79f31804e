import assert from 'node:assert'
import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { Readable } from 'node:stream'
import { COMMAND, latestRun, MEGABYTE, newPlace, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const SIZE_MB = 400
const MOST_ADDED_MB = 100
const PIECE = randomBytes(MEGABYTE)

/** @param {string} folder */
function bytesIn(folder) {
  const files = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return files.reduce((sum, { parentPath, name }) => sum + fs.statSync(path.join(parentPath, name)).size, 0)
}

/**
 * Runs it twice in one home.
 * @param {string} site
 * @param {number} megabytes
 */
async function downloadAndSave(site, megabytes) {
  const place = newPlace({
    mode: 'bypass',
    nodes: [
      { id: 'get', type: 'api_call', url: `${site}/${megabytes}` },
      { id: 'save', type: 'save_file', path: 'copy.bin' },
    ],
    edges: [{ from: 'get', to: 'save' }],
  })
  fs.writeFileSync(path.join(place.home, 'settings.yaml'), '{mode: bypass, web: {allow_private: true}}')
  const { stderr } = await succeed([...COMMAND, 'run', 'flow'], place)
  const { started, ended } = await latestRun(place)
  await succeed([...COMMAND, 'run', 'flow'], place)

  const [sent, saved] = [createHash('sha256'), createHash('sha256')]
  for (let count = 0; count < megabytes; count++) sent.update(PIECE)
  for await (const chunk of fs.createReadStream(path.join(place.folder, 'copy.bin'))) saved.update(chunk)
  assert.equal(saved.digest('hex'), sent.digest('hex'))
  const kept = bytesIn(place.home)
  for (const folder of Object.values(place)) fs.rmSync(folder, { recursive: true })
  return { ms: ended - started, peak: Number(/^peak (\d+)$/m.exec(stderr)?.[1]), kept }
}

export async function files() {
  const server = http.createServer(({ url = '' }, response) => {
    response.writeHead(200, { 'content-type': 'application/octet-stream' })
    Readable.from(Array(Number(url.slice(1))).fill(PIECE)).pipe(response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const site = `http://127.0.0.1:${server.address().port}`
  const small = await typical(3, () => downloadAndSave(site, 1))
  const large = await typical(3, () => downloadAndSave(site, SIZE_MB))
  server.close()
  const [added, kept] = [(large.peak - small.peak) / MEGABYTE, large.kept / MEGABYTE]
  return table([
    [`A download of ${SIZE_MB} MB, saved to a file`, 'Measured', 'Target', ''],
    [
      'Peak memory, over that for 1 MB',
      `${figure(added)} MB`,
      `under ${MOST_ADDED_MB} MB`,
      verdict(added < MOST_ADDED_MB),
    ],
    ['In Stepwell’s folder after two such runs', `${figure(kept)} MB`, 'stored once', verdict(kept < SIZE_MB * 1.01)],
    ['The run', `${figure(large.ms / 1000)} s`, '', ''],
  ])
}
