// node node-red.js <shape> <size> <folder>: Node-RED's runtime alone, with no server and no editor.
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import RED from 'node-red'

const [shape, sizeText, folder] = process.argv.slice(2)
const size = Number(sizeText)
const numbers = Array.from({ length: size }, (_, index) => index)

// One with no place on the canvas would be taken for a configuration node.
const node = (id, type, to, settings) => ({ id, type, z: 'tab', x: 0, y: 0, wires: [to], ...settings })
const add = (id, to) => node(id, 'function', [to], { func: 'msg.payload += 1; return msg', outputs: 1 })
const first = (to) => node('first', 'junction', to)
const shapes = {
  chain: () => [
    first(['s0']),
    ...numbers.map((index) => add(`s${index}`, index + 1 < size ? `s${index + 1}` : 'last')),
  ],
  fan: () => [
    first(numbers.map((index) => `s${index}`)),
    ...numbers.map((index) => add(`s${index}`, 'join')),
    node('join', 'join', ['last'], { mode: 'custom', build: 'array', count: size }),
  ],
  each: () => [node('first', 'split', ['add']), add('add', 'join'), node('join', 'join', ['last'], { mode: 'auto' })],
}
const last = node('last', 'function', [], { func: 'global.get("finish")(msg.payload)' })

const userDir = fs.mkdtempSync(path.join(folder, 'node-red-'))
fs.writeFileSync(
  path.join(userDir, 'flows.json'),
  JSON.stringify([{ id: 'tab', type: 'tab' }, ...shapes[shape](), last]),
)
const { promise: finished, resolve: finish } = Promise.withResolvers()
RED.init({
  userDir,
  flowFile: 'flows.json',
  httpAdminRoot: false,
  httpNodeRoot: false,
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
  logging: { console: { level: 'error' } },
  functionGlobalContext: { finish },
})
await Promise.all([once(RED.events, 'flows:started'), RED.start()])

const payload = shape === 'each' ? numbers.map(() => 0) : 0
const began = performance.now()
RED.nodes.getNode('first').receive({ payload })
const output = await finished
const ms = performance.now() - began
console.log(JSON.stringify({ ms, result: [output].flat().reduce((a, b) => a + b) }))
await RED.stop()
process.exit()
