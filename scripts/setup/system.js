import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { giveUp, isInstalled, must, say } from './project.js'

/** Debian's packages for what Electron links against. Two have new names since Debian 13 and Ubuntu 24.04. */
export const LIBRARIES = [
  'libgtk-3-0t64 | libgtk-3-0',
  'libnss3',
  'libasound2t64 | libasound2',
  'libgbm1',
  'libnotify4',
]

/** The programs that make a desktop for the tests, each with its Debian package. */
const DESKTOP = {
  'xvfb-run': 'xvfb',
  xauth: 'xauth',
  'dbus-run-session': 'dbus-x11',
  openbox: 'openbox',
  trayer: 'trayer',
  dunst: 'dunst',
  xdotool: 'xdotool',
  import: 'imagemagick',
  'gnome-keyring-daemon': 'gnome-keyring',
}

/** @param {string[]} packages */
function install(packages) {
  if (process.getuid?.() !== 0 || !isInstalled('apt-get')) {
    giveUp(
      `Some system packages are missing. On Debian or Ubuntu:\n\n  sudo apt-get satisfy '${packages.join(', ')}'\n`,
    )
  }
  say(`Installing ${packages.join(', ')}…`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  must('apt-get', ['update', '-qq'], { env })
  must('apt-get', ['satisfy', '-y', '-qq', '--no-install-recommends', ...packages], {
    env,
    stdio: ['ignore', 'ignore', 2],
  })
}

/** @param {string} executable */
export function ensureLibraries(executable) {
  if (process.platform !== 'linux') return
  if (spawnSync('ldd', [executable], { encoding: 'utf8' }).stdout?.includes('not found')) install(LIBRARIES)
}

export function ensureTestDesktop() {
  const missing = Object.entries(DESKTOP).flatMap(([program, name]) => (isInstalled(program) ? [] : [name]))
  // Electron opens libnotify only when it needs it, so ldd does not tell when that one is missing.
  if (missing.length > 0) install([...missing, ...LIBRARIES])
}

/** What the slow tests watch the app's connections and ask its file types with. */
export function ensureProbes() {
  if (process.platform === 'linux' && !(isInstalled('strace') && isInstalled('gio')))
    install(['strace', 'libglib2.0-bin', 'shared-mime-info'])
}

/** @param {Record<string, string>} needed Debian's packages, each with a file that it brings. */
function ensureFiles(needed) {
  const missing = Object.entries(needed).flatMap(([name, file]) => (existsSync(file) ? [] : [name]))
  if (process.platform === 'linux' && missing.length > 0) install(missing)
}

/** What the slow tests open written documents with, and a second language for OCR. */
export function ensureOffice() {
  ensureFiles({
    'libreoffice-writer': '/usr/lib/libreoffice/program/swriter',
    'libreoffice-calc': '/usr/lib/libreoffice/program/scalc',
    'tesseract-ocr-deu': '/usr/share/tesseract-ocr/5/tessdata/deu.traineddata',
  })
}

/** The databases, the mail server and the proxy that the slow tests start. */
export function ensureSystemServers() {
  ensureFiles({
    postgresql: '/usr/bin/pg_ctlcluster',
    'mariadb-server-core': '/usr/sbin/mariadbd',
    'mariadb-client-core': '/usr/bin/mariadb',
    'dovecot-imapd': '/usr/lib/dovecot/imap',
    'tinyproxy-bin': '/usr/bin/tinyproxy',
  })
}

/** The browser that the slow tests give to the Browse step. Elsewhere than on Linux they use the one installed. */
export function ensureBrowser() {
  const programs = ['chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge']
  if (process.platform === 'linux' && !programs.some(isInstalled)) install(['chromium'])
}
