import { execFileSync, spawnSync } from 'node:child_process'
import path from 'node:path'
import { expect } from './app.ts'
import { startProgram } from './programs.ts'

/** Uses an installed `stepwell` as a person would, with no debugger: at the terminal, and in the window by its keys. */
export async function expectCommandWorks(app, command: string) {
  const options = { cwd: app.workspace, env: app.env }
  const stepwell = (...args) => execFileSync(command, args, { ...options, encoding: 'utf8', stdio: 'pipe' })
  app.writeFlow('sum', { nodes: [{ id: 'add', type: 'data', sql: 'select 20 + 22 as total' }] })
  expect(JSON.parse(stepwell('run', 'sum', '--json')).data).toEqual([{ total: 42 }])

  const opened = startProgram(command, [path.join('.agents/workflows', 'sum.flow.yaml')], options)
  const runFromWindow = () => {
    // Once for the Run dialog, and once more to start.
    spawnSync('xdotool', ['key', 'ctrl+Return'])
    return JSON.parse(stepwell('runs', '--json')).some(({ origin, status }) => origin === 'canvas' && status === 'done')
  }
  try {
    await expect.poll(runFromWindow, { timeout: 60_000 }).toBe(true)
  } finally {
    await opened[Symbol.asyncDispose]()
  }
}
