import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { expect, ROOT, test } from '../support/app.ts'

// Each stated limit is tried at its edge and just past it, by a command that the system holds to these.
const MEMORY_KB = 1_500_000
const TIME_MS = 40_000
const MB = 1024 * 1024

test.skip(process.platform !== 'linux', 'Only Linux caps the memory of a process in this way.')

function capped(app, ...args) {
  const command = [process.env.STEPWELL_ELECTRON, path.join(ROOT, 'out/main/cli.cjs'), ...args]
  const { status, signal, stdout, stderr } = spawnSync(
    'sh',
    ['-c', `ulimit -d ${MEMORY_KB}; exec "$@"`, 'sh', ...command],
    {
      cwd: app.workspace,
      env: { ...app.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'pipe', 'pipe'],
      encoding: 'utf8',
      timeout: TIME_MS,
      killSignal: 'SIGKILL',
      maxBuffer: 100 * MB,
    },
  )
  const said = stdout.slice(-1000) + stderr.slice(-3000)
  expect(signal, said).toBeNull()
  expect(said).not.toMatch(/\n\s+at |call stack|out of memory\b.*heap/i)
  return { status, said }
}

function expectRefused(app, words, ...args) {
  const { status, said } = capped(app, ...(args.length > 0 ? args : ['run', 'f']))
  expect(said).toMatch(words)
  expect([1, 2]).toContain(status)
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const one = (step, top = {}) => ({ ...top, nodes: [{ id: 'a', type: 'set', ...step }] })
const nested = (depth, inner = '') => `${'['.repeat(depth)}${inner}${']'.repeat(depth)}`
const read = (file) => one({ type: 'read_file', path: file })
const chain = (count) => ({
  nodes: times(count, (index) => ({ id: `s${index}`, type: 'set', value: 1 })),
  edges: times(count - 1, (index) => ({ from: `s${index}`, to: `s${index + 1}` })),
})
const typed = (type) => one({ value: 1 }, { inputs: [{ name: 'x', type, optional: true }] })
const inModule = (app, body) => {
  app.write('m.js', `export function go() { ${body} }`)
  return one({ type: 'function', module: 'm.js', function: 'go' })
}

/** Each gives the workflow for a size, and may write the files that it needs. */
const EDGES = {
  'a workflow file': [5 * MB, /5 MB at most/, (size) => `${JSON.stringify(one({ value: 1 }))}\n#`.padEnd(size, 'x')],
  steps: [5000, /5,000 steps at most/, chain],
  'items of a list': [
    100_000,
    /limit is 100,000/,
    (size, app) => {
      app.write('list.json', Array(size).fill(0))
      const each = { id: 'each', type: 'set', for_each: 'incoming.data', value: '{{ item }}' }
      return { nodes: [...read('list.json').nodes, each], edges: [{ from: 'a', to: 'each' }] }
    },
  ],
  'workflows calling workflows': [
    16,
    /16 workflows deep at most/,
    (depth, app) => {
      const calling = (level) => one(level < depth ? { type: 'workflow', workflow: `w${level + 1}` } : { value: 1 })
      for (let level = 1; level <= depth; level++) app.writeFlow(`w${level}`, calling(level))
      return calling(0)
    },
  ],
  'nested loops': [
    100,
    /nested 100 deep at most/,
    (depth) => {
      const { nodes, edges } = chain(2 * depth)
      const back = times(depth, (index) => ({
        from: `s${2 * depth - 1 - index}`,
        to: `s${index}`,
        loop: 1,
        when: 'false',
      }))
      return { nodes, edges: [...edges, ...back] }
    },
  ],
  'rounds of a loop': [100, /100/, (loop) => ({ ...one({ value: 1 }), edges: [{ from: 'a', to: 'a', loop }] })],
  tries: [10, /1 to 10/, (attempts) => one({ value: 1, retry: { attempts } })],
  'nesting in YAML': [
    100,
    /nested 100 deep at most/,
    (depth, app) => {
      app.write('deep.yaml', nested(depth, 1))
      return read('deep.yaml')
    },
  ],
  'nesting in JSON': [
    500,
    /500 levels/,
    (depth, app) => {
      app.write('deep.json', nested(depth))
      return read('deep.json')
    },
  ],
  'an expression': [10_000, /10,000 characters at most/, (size) => one({ value: `{{ "${'x'.repeat(size - 2)}" }}` })],
  'a type’s length': [10_000, /10,000 characters/, (size) => typed(`"${'x'.repeat(size - 2)}"`)],
  'a type’s brackets': [12, /12 pairs/, (pairs) => typed(`${'Array<'.repeat(pairs)}string${'>'.repeat(pairs)}`)],
  'a file that is read': [
    50 * MB,
    /50 MB/,
    (size, app) => {
      app.write('large.txt', 'x'.repeat(size))
      return read('large.txt')
    },
  ],
  'what a script prints': [
    50 * MB,
    /50 MB/,
    (size, app) => {
      app.writeSettings({ permissions: { allow: ['script'] } })
      app.write('.agents/skills/loud/SKILL.md', '---\nname: loud\ndescription: Prints.\n---\n')
      app.write('.agents/skills/loud/scripts/print.js', `process.stdout.write('x'.repeat(${size}))`)
      return one({ type: 'script', skill: 'loud', script: 'print' })
    },
  ],
}

for (const [name, [most, words, workflowOf]] of Object.entries(EDGES)) {
  test(`${name}: ${most} runs, and one more is refused`, ({ app }) => {
    app.writeFlow('f', workflowOf(most, app))
    const { status, said } = capped(app, 'run', 'f')
    expect(status, said).toBe(0)
    app.writeFlow('f', workflowOf(most + 1, app))
    expectRefused(app, words)
  })
}

const HUNDRED = `[${times(100, String)}]`
const ENDLESS = {
  'an expression’s time': [
    /5 s/,
    () => one({ value: `{{ ${[...'abcde'].reduce((inner, name) => `${HUNDRED}.all(${name}, ${inner})`, 'true')} }}` }),
  ],
  'a function’s time': [/10 s/, (app) => inModule(app, 'for (;;);')],
  'a function’s memory': [/256 MB/, (app) => inModule(app, 'const all = []; for (;;) all.push(new ArrayBuffer(1e7))')],
  'what a function returns': [/50 MB/, (app) => inModule(app, `return 'x'.repeat(${50 * MB + 1})`)],
  'the rows of a query': [
    /50 MB/,
    () =>
      one({
        type: 'data',
        sql: 'with recursive n(i) as (select 1 union all select i + 1 from n) select hex(zeroblob(500)) from n',
      }),
  ],
  'the parts of a form': [
    /20,000/,
    () => {
      const components = [
        { id: 'root', component: 'Column', children: ['lines', 'go'] },
        { id: 'lines', component: 'Column', children: { componentId: 'line', path: '/lines' } },
        { id: 'line', component: 'Text', text: 'A line' },
        { id: 'go', component: 'Button', child: 'go-label', action: { event: { name: 'go' } } },
        { id: 'go-label', component: 'Text', text: 'Go' },
      ]
      return one({ type: 'human_task', form: { data: { lines: Array(20_001 - 4).fill(0) }, components } })
    },
  ],
}

for (const [name, [words, workflowOf]] of Object.entries(ENDLESS)) {
  test(`${name}: cut off at the limit`, ({ app }) => {
    app.writeFlow('f', workflowOf(app))
    expectRefused(app, words)
  })
}

const tower = (base, level) =>
  `a0: &a0 ${base}\n${times(40, (n) => `a${n + 1}: &a${n + 1} ${level(`*a${n}`)}\n`).join('')}`
const HOSTILE_YAML = {
  'an alias bomb': [/5 MB/, tower('[]', (alias) => `[${Array(9).fill(alias)}]`)],
  'a merge bomb': [/5 MB/, tower('{}', (alias) => `{<<: [${alias}, ${alias}]}`)],
  'a million brackets': [/100 deep/, `a: ${nested(1_000_000)}\n`],
  'half a million dashes': [/100 deep/, `a:\n${'- '.repeat(500_000)}1\n`],
}

for (const [name, [words, text]] of Object.entries(HOSTILE_YAML)) {
  test(`${name} is refused in every kind of file that is read as YAML`, ({ app }) => {
    app.writeFlow('f', text)
    expectRefused(app, words)

    app.write('hostile.yaml', text)
    app.writeFlow('f', read('hostile.yaml'))
    expectRefused(app, words)

    app.write('.agents/agents/hostile.md', `---\n${text}---\nBe brief.`)
    app.writeFlow('f', one({ type: 'agent', agent: 'hostile', instructions: 'Go.' }))
    expectRefused(app, words)

    app.writeFlow('f', one({ value: 1 }))
    expectRefused(app, words, 'run', 'f', '--policy', 'hostile.yaml')
    expectRefused(app, words, 'import', 'hostile.yaml')
    app.write('.agents/workers/hostile/WORKER.md', `---\n${text}---\n`)
    expectRefused(app, words, 'worker', 'on', 'hostile')
    app.write('.agents/workflows/tests/f/hostile.yaml', text)
    expectRefused(app, words, 'test', 'f')

    app.writeSettings(text)
    expectRefused(app, words)
  })
}
