import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { packDeb } from './deb.js'
import { isInstalled, must, root, say } from './setup/project.js'

const BUILDER = 'node_modules/electron-builder/cli.js'
const LINUX_FOLDER = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`

/**
 * The Electron that the tests run on is the one that is packaged.
 * @param {import('./setup/electron.js').Electron} electron
 */
function runtime({ folder }) {
  const version = fs.readFileSync(path.join(folder, 'version'), 'utf8').trim()
  return [`-c.electronDist=${folder}`, `-c.electronVersion=${version}`]
}

/**
 * The app as a folder, which needs no download.
 * @param {import('./setup/electron.js').Electron} electron
 * @param {string[]} args For electron-builder.
 */
export function packFolder(electron, args) {
  must(process.execPath, [BUILDER, '--dir', ...runtime(electron), ...args])
}

/** electron-builder's own archives need a download too, and every Linux has tar. */
function archiveForLinux() {
  const { version } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'))
  const archive = `dist/stepwell-${version}-linux-${process.arch}.tar.gz`
  const renaming = `--transform=s/^${LINUX_FOLDER}/stepwell/`
  must('tar', ['-czf', archive, '--owner=0', '--group=0', '-C', 'dist', renaming, LINUX_FOLDER])
  say(`Built ${archive}.`)
}

/**
 * All that this machine can build for its own system.
 * @param {import('./setup/electron.js').Electron} electron
 * @param {string[]} args For electron-builder.
 */
export function packAll(electron, args) {
  const { status } = spawnSync(process.execPath, [BUILDER, ...runtime(electron), ...args], {
    cwd: root,
    stdio: 'inherit',
  })
  if (status !== 0) {
    packFolder(electron, args)
    say(
      'The app is in dist/ as a folder. Its installer could not be built, for the reason above: its tools are downloaded.',
    )
  }
  if (process.platform !== 'linux') return
  archiveForLinux()
  if (isInstalled('dpkg-deb')) packDeb(path.join(root, 'dist', LINUX_FOLDER), path.join(root, 'dist'))
  else say('No .deb was built, since dpkg-deb is not installed.')
}
