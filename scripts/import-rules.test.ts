import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { root } from './setup/project.js'

const CONFIGURATION = ['biome.json', 'scripts/import-rules.generated.json']
const WAYS_IN = ['desktop', 'cli']
const CHAIN = ['server', 'service', 'engine/local', 'engine/execution', 'steps', 'agents', 'connectors']
const FOLDERS = [...WAYS_IN, ...CHAIN, 'store', 'workspace']

function mayImport(from, to) {
  if (from === 'store' || from === 'workspace') return from === 'store' && to === 'workspace'
  if (to === 'store') return from === 'service' || from === 'engine/local'
  return to === 'workspace' || CHAIN.indexOf(to) > CHAIN.indexOf(from)
}

/** Lints files with the project's configuration, and gives those whose imports are refused. */
function refusedAmong(files) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'stepwell-lint-')))
  onTestFinished(() => fs.rmSync(folder, { recursive: true }))
  const configuration = CONFIGURATION.map((file) => [file, fs.readFileSync(path.join(root, file))])
  for (const [file, content] of [...Object.entries(files), ...configuration]) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true })
    fs.writeFileSync(path.join(folder, file), content)
  }
  const args = [
    path.join(root, 'node_modules/@biomejs/biome/bin/biome'),
    'lint',
    '--vcs-enabled=false',
    '--reporter=github',
    '--max-diagnostics=none',
  ]
  const { stdout } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' })
  const errors = stdout.matchAll(
    /^::error title=\S+\/(?:noRestrictedImports|noNodejsModules|noImportCycles),file=([^,]+)/gm,
  )
  return new Set(Array.from(errors, ([, file]) => path.relative(folder, path.resolve(folder, file))))
}

const importOf = (name) => `export { x } from '${name}'\n`

function importing(from, to, isAllowed) {
  const way = path.posix.relative(from, to)
  return [from, `${way.startsWith('.') ? way : `./${way}`}/x.ts`, isAllowed]
}

/** Each case is the importing folder, what it imports, and whether it may. Gives those that the linter gets wrong. */
function misjudged(cases) {
  const fileOf = (index) => `${cases[index][0]}/case-${index}.ts`
  const refused = refusedAmong(Object.fromEntries(cases.map(([, name], index) => [fileOf(index), importOf(name)])))
  return cases.filter(([, , isAllowed], index) => refused.has(fileOf(index)) === isAllowed)
}

test('imports follow the arrows', () => {
  const cases = [
    ['shared/flow', '../../electron/store/x.ts', false],
    ['shared/flow', '../../renderer/x.ts', false],
    ...['node:fs', 'electron', 'electron/main', 'react', 'react/jsx-runtime'].map((name) => ['shared', name, false]),
    ...['node:fs', 'electron', 'electron/renderer', '../../electron/service/x.ts'].map((name) => [
      'renderer/ui',
      name,
      false,
    ]),
    ['renderer/ui', '#shared/steps/x.ts', true],
    ...FOLDERS.flatMap((from) => [
      [`electron/${from}`, 'electron', from === 'desktop'],
      importing(`electron/${from}`, 'renderer', false),
      [`electron/${from}`, '#shared/steps/x.ts', true],
      importing(`electron/${from}`, 'shared/steps', false),
      ...FOLDERS.filter((to) => to !== from).flatMap((to) => [
        importing(`electron/${from}`, `electron/${to}`, mayImport(from, to)),
        importing(`electron/${from}/inner`, `electron/${to}`, mayImport(from, to)),
      ]),
    ]),
    importing('electron/service', 'electron/triggers', true),
    importing('electron/triggers', 'electron/service', false),
    importing('electron/engine/replay', 'electron/store', false),
  ]
  expect(misjudged(cases)).toEqual([])
})

test('an import is judged by where it leads, though folders share a name', () => {
  const cases = [
    ['electron/agents/inner', '../store/x.ts', true],
    ['electron/agents/inner/deeper', '../../../store/x.ts', false],
    ['electron/agents/inner/deeper', '../../../connectors/x.ts', true],
    ['electron/agents', './../store/x.ts', false],
    ['electron/service', '../testing/x.ts', false],
  ]
  expect(misjudged(cases)).toEqual([])
})

test('the window goes from app through the features and core to ui', () => {
  const order = ['app', 'studio', 'editor', 'editor/inspector', 'editor/canvas', 'debug', 'runs', 'core', 'ui']
  const cases = order.flatMap((from, high) =>
    order.flatMap((to, low) => (to === from ? [] : [importing(`renderer/${from}`, `renderer/${to}`, high < low)])),
  )
  const peers = [
    importing('renderer/chat', 'renderer/studio', false),
    importing('renderer/studio', 'renderer/chat', false),
  ]
  expect(misjudged([...cases, ...peers])).toEqual([])
})

test('each entry file imports only its own side', () => {
  const entries = (main, cli) => ({ 'electron/main.ts': importOf(main), 'electron/cli.ts': importOf(cli) })
  expect([...refusedAmong(entries('./desktop/x.ts', './cli/x.ts'))]).toEqual([])
  expect([...refusedAmong(entries('electron', 'electron'))]).toEqual(['electron/cli.ts'])
  expect(refusedAmong(entries('./store/x.ts', './desktop/x.ts')).size).toBe(2)
})

test('a folder that is missing from the table can neither import nor be imported', () => {
  const cases = [
    ...['./x.ts', '../workspace/x.ts', '#shared/x.ts', 'zod'].map((name) => ['electron/unlisted', name, false]),
    ['electron/service', '../unlisted/x.ts', false],
    ['renderer/unlisted', '../ui/x.ts', false],
    ['renderer/editor/unlisted', '../x.ts', false],
  ]
  expect(misjudged(cases)).toEqual([])
})

test('imports form no cycle', () => {
  const using = (own, other) => `import { ${other} } from './${other}.ts'\nexport const ${own} = () => ${other}\n`
  const files = { 'shared/a.ts': using('a', 'b'), 'shared/b.ts': using('b', 'a') }
  expect(refusedAmong(files)).toEqual(new Set(Object.keys(files)))
})
