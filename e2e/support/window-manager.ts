import { spawnSync } from 'node:child_process'
import { expect } from '@playwright/test'
import { startProgram } from './programs.js'

/** Without a window manager no window has the focus, and the app would never count as being in front. */
export default async function startWindowManager() {
  if (process.platform !== 'linux') return undefined
  const openbox = startProgram('openbox')
  await expect.poll(() => spawnSync('xdotool', ['get_num_desktops']).status, { timeout: 20_000 }).toBe(0)
  return () => openbox[Symbol.asyncDispose]()
}
