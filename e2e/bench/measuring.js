import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { stringify } from 'yaml'
import { root } from '../../scripts/setup/project.js'
import { IS_RIGHT, SHAPES } from './shapes.js'

export const ELECTRON = process.env.STEPWELL_ELECTRON ?? ''
const PEERS = path.join(root, 'e2e/bench/peers')
export const MEGABYTE = 1_000_000

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'stepwell-bench-'))
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }))

const QUIET = {
  LANGSMITH_TRACING: 'false',
  LANGSMITH_TRACING_V2: 'false',
  LANGCHAIN_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
  NODE_RED_DISABLE_TELEMETRY: '1',
}

/** @typedef {{ home: string, folder: string }} Place */

/**
 * A workspace with one workflow, named `flow`, and an empty Stepwell home.
 * @param {object} workflow
 * @returns {Place}
 */
export function newPlace(workflow) {
  const [home, folder] = ['home-', 'workspace-'].map((name) =>
    fs.realpathSync(fs.mkdtempSync(path.join(scratch, name))),
  )
  fs.mkdirSync(path.join(folder, '.agents/workflows'), { recursive: true })
  fs.writeFileSync(path.join(folder, '.agents/workflows/flow.flow.yaml'), stringify(workflow))
  return { home, folder }
}

/**
 * @param {keyof SHAPES} shape
 * @param {number} size
 * @param {(workflow: import('./shapes.js').Shape) => object} [change]
 */
export function placeFor(shape, size, change = (workflow) => workflow) {
  const place = newPlace(change(SHAPES[shape](size)))
  fs.writeFileSync(path.join(place.folder, `zeros-${size}.json`), JSON.stringify(Array(size).fill(0)))
  fs.writeFileSync(path.join(place.folder, 'large.txt'), 'x'.repeat(MEGABYTE))
  return place
}

/**
 * Starts a program, by default Electron's Node.
 * @param {string[]} args
 * @param {Partial<Place>} [place]
 */
export function launch(args, { home = scratch, folder = PEERS } = {}, program = ELECTRON) {
  const env = { ...process.env, ...QUIET, ELECTRON_RUN_AS_NODE: '1', STEPWELL_HOME: home }
  const began = performance.now()
  const child = spawn(program, args, { cwd: folder, env })
  let stderr = ''
  child.stderr.on('data', (piece) => {
    stderr += piece
  })
  const ended = Promise.all([once(child, 'close'), text(child.stdout)]).then(([[code], stdout]) => {
    return { code, stdout, stderr, ms: performance.now() - began }
  })
  return { child, ended }
}

/** @param {Parameters<typeof launch>} given */
export async function succeed(...given) {
  const result = await launch(...given).ended
  if (result.code !== 0) throw new Error(`${given[0].join(' ')} failed:\n${result.stderr.slice(-2000)}`)
  return result
}

export const COMMAND = ['-r', path.join(root, 'e2e/bench/peak.cjs'), path.join(root, 'out/main/cli.cjs')]

/** @param {Place} place */
export async function latestRun(place) {
  const [{ status, started, ended, output }] = JSON.parse((await succeed([...COMMAND, 'runs', '--json'], place)).stdout)
  return { status, output, started: Date.parse(started), ended: Date.parse(ended) }
}

/**
 * One run by the built command. `ms` is from its receipt, and `wholeMs` is for the whole process.
 * @param {keyof SHAPES} shape
 * @param {number} size
 */
export async function ours(shape, size) {
  const place = placeFor(shape, size)
  const { ms: wholeMs, stderr } = await succeed([...COMMAND, 'run', 'flow'], place)
  const { started, ended, output } = await latestRun(place)
  if (!IS_RIGHT[shape](output, size)) throw new Error(`The ${shape} of ${size} gave a wrong result.`)
  const bytes = fs.statSync(path.join(place.home, 'stepwell.db')).size
  return { ms: ended - started, wholeMs, bytes, peak: Number(/^peak (\d+)$/m.exec(stderr)?.[1]) }
}

/**
 * @param {'langgraph' | 'node-red' | 'floor' | 'appends' | 'temporal'} name
 * @param {string} shape
 * @param {number} size
 * @returns {Promise<{ ms: number, bytes?: number }>}
 */
export async function peer(name, shape, size) {
  const found = JSON.parse((await succeed([`${name}.js`, shape, String(size), scratch])).stdout)
  if (found.result !== size) throw new Error(`${name} gave ${found.result} for the ${shape} of ${size}.`)
  return found
}

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1]
}

/**
 * Measures several times, one after another, and gives the median of each figure.
 * @template {Record<string, number>} T
 * @param {number} times
 * @param {() => Promise<T>} measure
 * @returns {Promise<T>}
 */
export async function typical(times, measure) {
  const results = []
  while (results.length < times) results.push(await measure())
  return Object.fromEntries(Object.keys(results[0]).map((key) => [key, median(results.map((result) => result[key]))]))
}
