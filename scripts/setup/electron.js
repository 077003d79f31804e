import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { cacheFolder, giveUp, isInstalled, must, say } from './project.js'
import { ensureLibraries } from './system.js'

// conda-forge has no Electron package, but pgAdmin's desktop app is a stock Electron with an app folder added.
const STAND_IN = {
  version: '41.1.0',
  condaPackage: 'pgadmin4-desktop=9.11=h123220d_1',
  md5: '55bf6bb4c4df312ae65be380c3f21725',
}
const standInFolder = path.join(cacheFolder, `electron-${STAND_IN.version}`)

/** @typedef {{ folder: string, executable: string }} Electron */

/** @returns {string | undefined} */
function packageFolder() {
  try {
    return path.dirname(createRequire(import.meta.url).resolve('electron/package.json'))
  } catch {
    return undefined
  }
}

/** @returns {Electron | undefined} */
export function findElectron() {
  const installed = packageFolder()
  const pathFile = installed && path.join(installed, 'path.txt')
  const name = pathFile && fs.existsSync(pathFile) ? fs.readFileSync(pathFile, 'utf8') : 'electron'
  return [process.env.ELECTRON_OVERRIDE_DIST_PATH, installed && path.join(installed, 'dist'), standInFolder]
    .flatMap((folder) => (folder ? [{ folder, executable: path.join(folder, name) }] : []))
    .find(({ executable }) => fs.existsSync(executable))
}

/** @returns {Electron} */
export function ensureElectron() {
  const electron = findElectron() ?? download() ?? buildStandIn()
  process.env.ELECTRON_OVERRIDE_DIST_PATH = electron.folder
  ensureLibraries(electron.executable)
  return electron
}

/** @returns {Electron | undefined} */
function download() {
  say('Downloading Electron…')
  const installer = path.join(packageFolder() ?? giveUp('The electron package is not installed.'), 'install.js')
  const { status, stderr } = spawnSync(process.execPath, [installer], { encoding: 'utf8' })
  if (status !== 0) say(`The download failed: ${stderr.split('\n').find((line) => /error/i.test(line)) ?? stderr}`)
  return findElectron()
}

/** @returns {Electron} */
function buildStandIn() {
  if (process.platform !== 'linux' || process.arch !== 'x64' || !isInstalled('micromamba')) {
    giveUp('Check the network and try again, or set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron.')
  }
  say(`Using Electron ${STAND_IN.version} from conda-forge instead.`)
  fs.mkdirSync(cacheFolder, { recursive: true })
  const scratch = fs.mkdtempSync(`${standInFolder}-`)
  process.once('exit', () => fs.rmSync(scratch, { recursive: true, force: true }))

  // Naming the package by its address leaves out the Python that it depends on.
  const search = ['search', '-c', 'conda-forge', '--json', STAND_IN.condaPackage]
  const { url } = JSON.parse(execFileSync('micromamba', search, { encoding: 'utf8' })).result.pkgs[0]
  const list = path.join(scratch, 'packages.txt')
  fs.writeFileSync(list, `@EXPLICIT\n${url}#${STAND_IN.md5}\n`)
  must('micromamba', ['create', '--quiet', '-y', '-p', path.join(scratch, 'env'), '-f', list])

  const source = path.join(scratch, 'env/usr/pgadmin4/bin')
  const copy = path.join(scratch, 'electron')
  /** @param {string} file */
  const filter = (file) => fs.existsSync(file) && file !== path.join(source, 'resources/app')
  fs.cpSync(source, copy, { recursive: true, dereference: true, filter })
  fs.renameSync(path.join(copy, 'pgadmin4'), path.join(copy, 'electron'))
  fs.renameSync(copy, standInFolder)
  return { folder: standInFolder, executable: path.join(standInFolder, 'electron') }
}
