import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'
import { adoptShellPath } from './shell-path.ts'

test.runIf(process.platform !== 'win32')(
  'the PATH gains what a talkative profile adds, and loses nothing',
  async () => {
    const space = new TestWorkspace()
    onTestFinished(() => void vi.unstubAllEnvs())
    space.write('.profile', 'echo Welcome; PATH=/from/profile:/usr/bin')
    vi.stubEnv('HOME', space.folder)
    vi.stubEnv('PATH', '/usr/bin:/from/desktop')

    vi.stubEnv('SHELL', path.join(space.folder, 'no-such-shell'))
    await adoptShellPath()
    expect(process.env.PATH).toBe('/usr/bin:/from/desktop')
    vi.stubEnv('SHELL', '/bin/sh')
    await adoptShellPath()
    expect(process.env.PATH).toBe('/from/profile:/usr/bin:/from/desktop')
  },
)
