import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { ensureElectron } from './electron.js'
import { must, root, say } from './project.js'

const BUILD_INPUTS = ['electron', 'renderer', 'shared', 'package.json', 'package-lock.json', 'electron.vite.config.ts']

/**
 * Does the work unless the stamp shows that it was done for these very inputs.
 * @param {string} stampFile
 * @param {string[]} inputs
 * @param {() => void} work
 */
function whenChanged(stampFile, inputs, work) {
  const hash = createHash('sha256')
  for (const input of inputs.map((name) => path.join(root, name))) {
    const names = fs.statSync(input).isDirectory() ? fs.readdirSync(input, { recursive: true, encoding: 'utf8' }) : ['']
    for (const name of names.sort()) {
      const file = path.join(input, name)
      if (!name.endsWith('.test.ts') && fs.statSync(file).isFile()) hash.update(name).update(fs.readFileSync(file))
    }
  }
  const [stamp, wanted] = [path.join(root, stampFile), hash.digest('hex')]
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === wanted) return
  work()
  fs.writeFileSync(stamp, wanted)
}

/** @param {string} folder */
export function ensurePackages(folder) {
  whenChanged(path.join(folder, 'node_modules/.installed'), [path.join(folder, 'package-lock.json')], () => {
    say('Installing packages…')
    // Every native part comes ready built, so no install script and no compiler is needed.
    const options = { cwd: path.join(root, folder), shell: process.platform === 'win32' }
    // A global install from git hands its own `global` down to this.
    must('npm', ['ci', '--global=false', '--ignore-scripts', '--include=dev', '--loglevel=error'], options)
  })
}

export function ensureBuild() {
  whenChanged('out/.built', BUILD_INPUTS, () => {
    say('Building…')
    must(process.execPath, ['node_modules/electron-vite/bin/electron-vite.js', 'build', '--logLevel', 'warn'])
  })
}

/**
 * Installs and builds whatever is missing or out of date.
 * @returns {import('./electron.js').Electron}
 */
export function prepare() {
  ensurePackages('.')
  const electron = ensureElectron()
  ensureBuild()
  return electron
}
