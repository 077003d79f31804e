// A Debian package, made with dpkg-deb alone. electron-builder's own needs a download.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { root } from './setup/project.js'
import { LIBRARIES } from './setup/system.js'

/** @param {string} tree */
function controlOf(tree) {
  const { name, version, author, description } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'))
  const fields = {
    Package: name,
    Version: version,
    Architecture: execFileSync('dpkg', ['--print-architecture'], { encoding: 'utf8' }).trim(),
    Maintainer: author,
    'Installed-Size': Number.parseInt(execFileSync('du', ['-sk', tree], { encoding: 'utf8' }), 10),
    Depends: LIBRARIES.join(', '),
    Recommends: 'gnome-keyring | kwallet6 | kwalletmanager, xdg-utils',
    Section: 'devel',
    Priority: 'optional',
    Description: description,
  }
  return Object.entries(fields)
    .map(([field, value]) => `${field}: ${value}\n`)
    .join('')
}

/**
 * dpkg's own triggers tell the desktop of the menu entry and the file type, so the package has no scripts.
 * @param {string} unpacked The app as a folder.
 * @param {string} target The package's file, or a folder in which it gets Debian's usual name.
 * @param {string} compression
 */
export function packDeb(unpacked, target, compression = 'xz') {
  const tree = fs.mkdtempSync(path.join(os.tmpdir(), 'stepwell-deb-'))
  /** @param {string} name */
  function place(name) {
    fs.mkdirSync(path.dirname(path.join(tree, name)), { recursive: true })
    return path.join(tree, name)
  }
  try {
    fs.cpSync(unpacked, place('opt/stepwell'), { recursive: true, verbatimSymlinks: true })
    fs.rmSync(place('opt/stepwell/install.sh'))
    fs.renameSync(place('opt/stepwell/resources/stepwell.desktop'), place('usr/share/applications/stepwell.desktop'))
    fs.renameSync(place('opt/stepwell/resources/stepwell.xml'), place('usr/share/mime/packages/stepwell.xml'))
    fs.symlinkSync('/opt/stepwell/resources/bin/stepwell', place('usr/bin/stepwell'))
    fs.copyFileSync(path.join(root, 'LICENSE'), place('usr/share/doc/stepwell/copyright'))
    fs.writeFileSync(place('DEBIAN/control'), controlOf(tree))
    execFileSync('chmod', ['-R', 'u=rwX,go=rX', tree])
    // Where AppArmor keeps user namespaces from us, as on Ubuntu, Chromium's sandbox starts through this helper. A profile
    // that allowed them would lift that guard for every user, since the app's binary also runs any script as Node.
    fs.chmodSync(place('opt/stepwell/chrome-sandbox'), 0o4755)
    execFileSync('dpkg-deb', ['--root-owner-group', `-Z${compression}`, '--build', tree, target], { stdio: [0, 2, 2] })
  } finally {
    fs.rmSync(tree, { recursive: true, force: true })
  }
}
