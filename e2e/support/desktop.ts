import { execFileSync, spawnSync } from 'node:child_process'
import { test as appTest, expect } from './app.ts'
import { startProgram } from './programs.js'

// The real parts of a Linux desktop, each started for the tests that ask for it.

const TRAY = { width: 120, height: 32 }

function said(command: string, ...args: string[]) {
  return spawnSync(command, args, { encoding: 'utf8' }).stdout.trim()
}

async function untilOnBus(name: string) {
  const ask = [
    '--session',
    '--print-reply',
    '--dest=org.freedesktop.DBus',
    '/',
    'org.freedesktop.DBus.NameHasOwner',
    `string:${name}`,
  ]
  await expect.poll(() => said('dbus-send', ...ask)).toContain('true')
}

/** How many of the tray's pixels on the screen are close to a colour. */
function trayPixels([red, green, blue]: number[]) {
  const pixels = execFileSync('import', [
    '-window',
    'root',
    '-crop',
    `${TRAY.width}x${TRAY.height}+0+0`,
    '-depth',
    '8',
    'rgb:-',
  ])
  let count = 0
  for (let at = 0; at < pixels.length; at += 3) {
    if (Math.hypot(pixels[at] - red, pixels[at + 1] - green, pixels[at + 2] - blue) < 30) count += 1
  }
  return count
}

const tray = {
  hasIcon: () => trayPixels([0x5a, 0x48, 0xdc]) > 50,
  hasDot: () => trayPixels([0xf5, 0xa4, 0x00]) > 10,
}

const notifications = {
  count: () => Number(said('dunstctl', 'count', 'displayed')),
  clickLatest: () => execFileSync('dunstctl', ['action', '0']),
  closeAll: () => execFileSync('dunstctl', ['close-all']),
}

export const test = appTest.extend<{
  desktop: { tray: typeof tray; notifications: typeof notifications }
  keychain: undefined
}>({
  async desktop({ app }, use) {
    appTest.skip(process.platform !== 'linux', 'It drives a Linux desktop.')
    const size = ['--widthtype', 'pixel', '--width', `${TRAY.width}`, '--height', `${TRAY.height}`]
    const programs = [startProgram('trayer', ['--edge', 'top', '--align', 'left', ...size]), startProgram('dunst')]
    await untilOnBus('org.freedesktop.Notifications')
    await expect.poll(() => said('xdotool', 'search', '--onlyvisible', '--class', 'trayer')).not.toBe('')
    await use({ tray, notifications })
    await app.quit()
    for (const program of programs) await program[Symbol.asyncDispose]()
  },

  async keychain({ app }, use) {
    appTest.skip(process.platform !== 'linux', 'It must never touch the user’s own keychain.')
    const env = { ...process.env, HOME: app.root, XDG_DATA_HOME: app.root, XDG_RUNTIME_DIR: app.root }
    const daemon = startProgram('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env })
    daemon.child.stdin.end('a password')
    await untilOnBus('org.freedesktop.secrets')
    await use(undefined)
    await app.quit()
    await daemon[Symbol.asyncDispose]()
  },
})

export { expect }
