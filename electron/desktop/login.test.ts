import fs from 'node:fs'
import path from 'node:path'
import { XMLParser, XMLValidator } from 'fast-xml-parser'
import { expect, test, vi } from 'vitest'
import { workspaceWith } from '../connectors/processes/testing/workspace.ts'
import { APP_ROOT } from '../workspace/home.ts'
import { setStartsAtLogin, startsAtLogin } from './login.ts'

const item = vi.hoisted(() => ({ settings: {} as object }))
vi.mock('electron', () => ({
  app: {
    isPackaged: false,
    getLoginItemSettings: () => ({ openAtLogin: false, ...item.settings }),
    setLoginItemSettings: (settings) => Object.assign(item, { settings }),
  },
}))

function homeOn(platform) {
  const home = workspaceWith({})
  item.settings = {}
  vi.stubEnv('HOME', home)
  vi.stubEnv('XDG_CONFIG_HOME', '')
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform)
  if (process.getuid) vi.spyOn(process, 'getuid').mockReturnValue(1000)
  return home
}

const usesHome = test.skipIf(process.platform === 'win32')

usesHome('macOS gets a launch agent, which has the arguments that its login items would drop', () => {
  const file = path.join(homeOn('darwin'), 'Library/LaunchAgents/app.stepwell.desktop.plist')
  const program = '/Users/a/R&D <new>/Electron'
  vi.spyOn(process, 'execPath', 'get').mockReturnValue(program)
  setStartsAtLogin(true)
  const text = fs.readFileSync(file, 'utf8')
  expect(XMLValidator.validate(text)).toBe(true)
  expect(new XMLParser().parse(text).plist.dict.array.string).toEqual([program, APP_ROOT, '--in-tray'])
  expect([startsAtLogin(), item.settings]).toEqual([true, {}])
  setStartsAtLogin(false)
  expect([startsAtLogin(), fs.existsSync(file)]).toEqual([false, false])
})

usesHome('an item that the Dock made shows as on, and is switched off', () => {
  homeOn('darwin')
  item.settings = { openAtLogin: true }
  expect(startsAtLogin()).toBe(true)
  setStartsAtLogin(false)
  expect(startsAtLogin()).toBe(false)
})

usesHome('an entry that a Linux desktop has switched off shows as off, and is switched on again', () => {
  const file = path.join(homeOn('linux'), '.config/autostart/stepwell.desktop')
  for (const line of ['Hidden=true', 'X-GNOME-Autostart-enabled=false']) {
    setStartsAtLogin(true)
    expect(startsAtLogin()).toBe(true)
    fs.appendFileSync(file, `${line}\n`)
    expect(startsAtLogin()).toBe(false)
  }
})

test('Windows gets a login item with the arguments, and no file', () => {
  const home = homeOn('win32')
  setStartsAtLogin(true)
  expect([item.settings, fs.readdirSync(home)]).toEqual([{ openAtLogin: true, args: [APP_ROOT, '--in-tray'] }, []])
})
