import { spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { Refusal } from '#shared/errors.ts'
import { WELCOME_WORKFLOW } from '#shared/flow/file/name.ts'
import { APP_ROOT } from '../workspace/home.ts'
import { follow } from './following.ts'
import { exitCodeOf, print, printJson, receiptText, say } from './output.ts'
import type { Session } from './session.ts'

const NO_DISPLAY = 'There is no display, so the window cannot open.'

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}

/** Gives the exit code. */
export async function openApp(session: Session, place: string | undefined): Promise<number> {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
  if (!hasDisplay()) {
    if (place) throw new Refusal(`${NO_DISPLAY} The commands work without one: see stepwell --help.`)
    return runStarter(session)
  }
  // Chromium's sandbox does not start for root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  const appFolder = APP_ROOT.endsWith('.asar') ? [] : [APP_ROOT]
  const app = spawn(process.execPath, [...appFolder, ...flags, ...(place ? [place] : [])], {
    env,
    stdio: 'inherit',
  })
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => app.kill('SIGTERM'))
  const [code, signal] = await once(app, 'exit')
  if (signal === 'SIGTRAP' && process.platform === 'linux' && flags.length === 0) {
    const helper = path.join(path.dirname(process.execPath), 'chrome-sandbox')
    say(
      `If that was about the sandbox, this system allows it only through a helper that root owns:\n  sudo chown root "${helper}" && sudo chmod 4755 "${helper}"`,
    )
  }
  return code ?? 1
}

async function runStarter({ service, wantsJson }: Session): Promise<number> {
  const workspace = service.workspaces.starter()
  say(`${NO_DISPLAY} Running the starter workflow here instead, in ${workspace}. See --help for the commands.\n`)
  const id = await service.runs.start({ workspace, name: WELCOME_WORKFLOW, origin: 'command', input: '', inputs: {} })
  await follow(service, id, {})
  const receipt = service.runs.receipt(id)
  if (wantsJson) printJson(receipt)
  else print(`\n${receiptText(receipt)}`)
  return exitCodeOf(receipt.status)
}
