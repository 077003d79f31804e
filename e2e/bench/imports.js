import fs from 'node:fs'
import path from 'node:path'
import { stringify } from 'yaml'
import { COMMAND, newPlace, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const STEPS = 1000
const TARGET_MS = 3000

/** @param {(index: number) => object} step */
const steps = (step) => Array.from({ length: STEPS }, (_, index) => step(index))

const SOURCES = {
  'Agent spec': () =>
    stringify({
      agent: { id: 'long', role: 'Clerk', workflow: steps((n) => ({ step: `s${n}`, action: 'summarize' })) },
    }),
  'Agency JSON': () => {
    const add = (n) => ({
      id: `s${n}`,
      kind: 'tool',
      module: 'std::math',
      tool: 'add',
      args: { a: { $ref: n ? `steps.s${n - 1}` : 'inputs.a' }, b: 1 },
    })
    return JSON.stringify(
      { workflow: { format: 1, name: 'long', inputs: '{ a: number }', steps: steps(add) } },
      null,
      2,
    )
  },
  'Prometheus template': () =>
    stringify({
      id: 'long',
      execution: { mode: 'dag' },
      metadata: { source_agent_url: 'https://agent.example.com' },
      steps: steps((n) => ({
        id: `s${n}`,
        skill_id: 'assess',
        depends_on: n ? [`s${n >> 1}`] : [],
        params: { part: { from: 'context.part' }, before: { from: n ? `step.s${n - 1}.result` : 'input.first' } },
        outputs: [{ to_context: 'part', from: 'result' }],
      })),
    }),
}

/** @param {string} source */
async function importOnce(source) {
  const place = newPlace({ nodes: [] })
  fs.writeFileSync(path.join(place.folder, 'source'), source)
  const { ms, stdout } = await succeed([...COMMAND, 'import', 'source', '--json'], place)
  const [imported] = JSON.parse(stdout)
  if (imported.steps !== STEPS || imported.problems.length > 0)
    throw new Error(`The import went wrong: ${stdout.slice(0, 500)}`)
  return { ms }
}

export async function imports() {
  const rows = [['1,000 steps of', 'Seconds', 'Under 3 s']]
  for (const [format, source] of Object.entries(SOURCES)) {
    const { ms } = await typical(3, () => importOnce(source()))
    rows.push([format, figure(ms / 1000), verdict(ms < TARGET_MS)])
  }
  return table(rows)
}
