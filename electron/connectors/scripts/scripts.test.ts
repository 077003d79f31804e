import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import type { Value } from '#shared/value.ts'
import { isRunning, NEVER, workspaceWith } from '../processes/testing/workspace.ts'
import { runScript } from './run-script.ts'
import { describeCommand, findScript, hashOfScript, listSkills } from './skills.ts'

function kit(scripts: Record<string, string>): string {
  const files = Object.entries(scripts).map(([name, text]) => [`.agents/skills/kit/scripts/${name}`, text])
  return workspaceWith({ '.agents/skills/kit/SKILL.md': '', ...Object.fromEntries(files) })
}

function run(name: string, source: string, input = '', args: string[] = []): Promise<Value> {
  const workspace = kit({ [name]: source })
  return runScript({ workspace, script: findScript(workspace, 'kit', name), args, input }, NEVER)
}

function setEnv(name: string, value: string): void {
  vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
}

test('skills and scripts are listed, found and told apart', () => {
  const workspace = kit({ 'show.sh': '', 'two.sh': '', 'two.py': '', 'notes.md': '', '../../loose/x': '' })
  expect(listSkills(workspace)).toEqual([{ name: 'kit', scripts: ['show', 'two'] }])
  expect(listSkills(workspaceWith())).toEqual([])
  expect(() => findScript(workspace, 'kat', 'show')).toThrow('Did you mean "kit"?')
  expect(() => findScript(workspace, 'kit', '../scripts/show')).toThrow('has no script')
  expect(() => findScript(workspace, 'kit', 'two')).toThrow('two.py or two.sh')

  const script = findScript(workspace, 'kit', 'show')
  expect(describeCommand(script, ['-n', 'a\nb'], 'x y')).toBe('sh .agents/skills/kit/scripts/show.sh -n "a\\nb" "x y"')
  const before = hashOfScript(script)
  fs.appendFileSync(script.file, '#')
  expect(hashOfScript(script)).not.toBe(before)
})

test('a script that is a link out of the workspace is refused', () => {
  const workspace = kit({ '../../../../../out.sh': '', 'a.sh': '' })
  fs.symlinkSync(path.join(workspace, '../out.sh'), path.join(workspace, '.agents/skills/kit/scripts/out.sh'))
  expect(() => findScript(workspace, 'kit', 'out')).toThrow('outside the workspace')
})

test('the input is the last argument and on standard input, and there alone when it is long', async () => {
  expect((await run('a.sh', 'printf "%s|" "$@"; cat', 'a b; $(exit 1)', ['-n'])).text).toBe(
    '-n|a b; $(exit 1)|a b; $(exit 1)',
  )
  expect((await run('a.sh', 'echo $# $(wc -c)', 'x'.repeat(200_000))).text).toBe('0 200000\n')
  expect((await run('a.sh', 'echo unread', 'x'.repeat(2_000_000))).text).toBe('unread\n')
})

test.each([
  ['a.py', 'import sys; print(\'["%s"]\' % sys.argv[-1])'],
  ['a.js', 'console.log(JSON.stringify(process.argv.slice(2)))'],
  ['a.ts', 'const words: string[] = process.argv.slice(2); console.log(JSON.stringify(words))'],
])('%s runs by its extension, and its JSON is the data', async (name, source) => {
  expect((await run(name, source, '--é')).data).toEqual(['--é'])
})

test('a script runs in the workspace and sees no secrets', async () => {
  setEnv('STEPWELL_SECRET_KEY', 'hidden')
  const { text } = await run('a.sh', 'ls -A; env')
  expect(text).toMatch(/^\.agents\n/)
  expect(text).not.toMatch(/hidden|ELECTRON_RUN_AS_NODE/)
})

test.each([
  ['seq 5000 >&2; echo "no luck" >&2; exit 3', /kit\/a failed with exit code 3: …[\d\n]+no luck$/],
  ['kill -TERM $$', /was ended by SIGTERM/],
  ["printf '\\377'", /not UTF-8/],
  ['trap "" TERM PIPE; while :; do yes; done', /more than the 50 MB/],
  ['yes >&2', /more than the 50 MB/],
])('`%s` fails with its cause', async (source, message) => {
  await expect(run('a.sh', source)).rejects.toThrow(message)
})

test('a missing interpreter is named', async () => {
  setEnv('PATH', workspaceWith())
  await expect(run('a.py', '')).rejects.toThrow('needs python3, which is not installed')
})

test('Stop ends the whole tree, even a process that ignores the request', async () => {
  const workspace = kit({
    'a.sh': 'sh -c \'trap "" TERM; echo $$ > p; mv p pid; exec sleep 100\' >/dev/null 2>&1 &\nwait',
  })
  const stop = new AbortController()
  const running = runScript({ workspace, script: findScript(workspace, 'kit', 'a'), args: [], input: '' }, stop.signal)
  await expect.poll(() => fs.existsSync(path.join(workspace, 'pid'))).toBe(true)
  stop.abort(new Error('Stopped.'))
  await expect(running).rejects.toThrow('Stopped.')
  await expect.poll(() => isRunning(Number(fs.readFileSync(path.join(workspace, 'pid'), 'utf8')))).toBe(false)
})
