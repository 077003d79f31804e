import { vi } from 'vitest'

export interface CommandResult {
  code: number | null
  stdout: string
  stderr: string
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

let lastCommand: Promise<unknown> = Promise.resolve()

/** Runs a command in this process, with no terminal. They take turns, since they share its folder and its output. */
export function runInProcess(folder: string, args: string[]): Promise<CommandResult> {
  const result = Promise.allSettled([lastCommand]).then(() => run(folder, args))
  lastCommand = result
  return result
}

async function run(folder: string, args: string[]): Promise<CommandResult> {
  const { runCommand } = await import('../cli/program.ts')
  const said = { stdout: '', stderr: '' }
  const spies = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      said[name] += text
      return true
    }),
  )
  const listeners = new Set(SIGNALS.flatMap((signal) => process.listeners(signal)))
  const before = process.cwd()
  process.chdir(folder)
  try {
    const code = await runCommand(args)
    return { code, ...said }
  } finally {
    process.chdir(before)
    for (const spy of spies) spy.mockRestore()
    for (const signal of SIGNALS)
      for (const listener of process.listeners(signal)) if (!listeners.has(listener)) process.off(signal, listener)
  }
}
