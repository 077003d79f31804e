import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { workspaceWith } from '../connectors/processes/testing/workspace.ts'

const ASKING = `
  const { canAsk, readKeyboard } = await import(${JSON.stringify(import.meta.resolve('./keyboard.ts'))})
  Object.defineProperty(process, 'platform', { value: process.argv[2] })
  for (const prompt of canAsk() ? ['First? ', 'Second? '] : []) {
    const terminal = readKeyboard({ output: process.stderr })
    const typed = await terminal.question(prompt)
    terminal.close()
    console.log('Heard', typed)
  }
  console.log('Over')`

/** On Linux the name of Windows' console is an ordinary file's, which here leads to a real terminal. */
async function asked(line, answers = {}) {
  const cwd = workspaceWith({ 'asking.mjs': ASKING })
  fs.symlinkSync('/dev/tty', path.join(cwd, '\\\\.\\CONIN$'))
  const env = { ...process.env, SHELL: '/bin/sh', NODE: process.execPath }
  const child = spawn('script', ['-qec', line, '/dev/null'], { cwd, env })
  onTestFinished(() => void child.kill('SIGKILL'))
  const closed = once(child, 'close')
  let screen = ''
  child.stdout.on('data', (chunk) => (screen += chunk))
  for (const [prompt, keys] of Object.entries(answers)) {
    await expect.poll(() => screen, { timeout: 20_000 }).toContain(prompt)
    child.stdin.write(`${keys}\r`)
  }
  await closed
  return screen.match(/Heard \w+|Over/g)
}

describe.runIf(process.platform === 'linux')('at a terminal whose standard input is empty', () => {
  test('Windows reads the console, and the command ends afterwards', async () => {
    const said = await asked('"$NODE" asking.mjs win32 </dev/null', { 'First?': 'tea', 'Second?': 'tins' })
    expect(said).toEqual(['Heard tea', 'Heard tins', 'Over'])
  })

  test.each(['echo piped | "$NODE" asking.mjs win32', '"$NODE" asking.mjs linux </dev/null'])(
    'nobody is asked by %s',
    async (line) => expect(await asked(line)).toEqual(['Over']),
  )
})
