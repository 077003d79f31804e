import { type ChildProcess, spawn } from 'node:child_process'
import { execa } from 'execa'
import { Refusal, withoutEffect } from '#shared/errors.ts'
import type { RunFiles } from '#shared/files/access.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { jsonOf, toValue, type Value } from '#shared/value.ts'
import { decode } from '../../workspace/files.ts'
import { Mask } from '../masking.ts'
import { smallEnvironment } from '../processes/environment.ts'
import type { Script } from './skills.ts'

// On Windows a whole command line has 32,767 characters at most.
const LONGEST_ARGUMENT = process.platform === 'win32' ? 16 * 1024 : 100 * 1024
const STDERR_SHOWN = 2000
/** Enough that a secret which is cut in two lies before what is shown. */
const STDERR_KEPT = 64 * 1024
const GRACE_MS = 300

/** With `files`, what it prints may be a file. */
export type ScriptCall = {
  workspace: string
  script: Script
  args: readonly string[]
  input: string
  files?: RunFiles
  env?: Record<string, string>
  /** Hides the secrets among `env` in what it prints. */
  mask?: Mask
}

/**
 * A shell that is told a script's process group, and ends it if this process dies, which closes the shell's input.
 * Windows ends a process's own children by itself.
 */
function startGuard(): ChildProcess | undefined {
  if (process.platform === 'win32') return undefined
  const guard = spawn('/bin/sh', ['-c', 'read group && ! read _ && kill -s KILL -- "-$group"'], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: {},
    detached: true,
  })
  for (const part of [guard, guard.stdin]) part?.on('error', (error) => process.emitWarning(error))
  return guard
}

export async function runScript(
  { workspace, script, args, input, files, env = {}, mask = new Mask() }: ScriptCall,
  signal: AbortSignal,
): Promise<Value> {
  signal.throwIfAborted()
  const subject = `The script ${script.target}`
  if ([...args, ...Object.values(env)].some((text) => text.includes('\0')))
    throw new Refusal(`${subject} cannot take an argument or a variable with a NUL in it.`)
  const isNode = script.interpreter === 'node'
  const fitsArgument = Buffer.byteLength(input) <= LONGEST_ARGUMENT && !input.includes('\0')
  const flood = new AbortController()
  const cancelSignal = AbortSignal.any([signal, flood.signal])
  const inherited = smallEnvironment()
  // A proxy's address may hold one.
  for (const value of Object.values(inherited)) mask.add(/^(?:\w+:\/\/)?[^:/]*:([^/]*)@/.exec(value ?? '')?.[1] ?? '')
  const guard = startGuard()
  const running = execa(
    isNode ? process.execPath : script.interpreter,
    [script.file, ...args, ...(fitsArgument ? [input] : [])],
    {
      cwd: workspace,
      env: { ...inherited, ...env, ...(isNode ? { ELECTRON_RUN_AS_NODE: '1' } : { PYTHONUTF8: '1' }) },
      extendEnv: false,
      input,
      buffer: false,
      reject: false,
      cancelSignal,
      killDescendants: true,
      forceKillAfterDelay: GRACE_MS,
    },
  )
  guard?.stdin?.write(`${running.pid}\n`)

  const stdout: Buffer[] = []
  let stderr = Buffer.alloc(0)
  let printed = 0
  const count = (chunk: Buffer): void => {
    printed += chunk.length
    if (printed > LIMITS.outputBytes) flood.abort()
  }
  running.stdout.on('data', count).on('data', (chunk: Buffer) => cancelSignal.aborted || stdout.push(chunk))
  running.stderr.on('data', count).on('data', (chunk: Buffer) => {
    stderr = Buffer.concat([stderr, chunk]).subarray(-STDERR_KEPT)
  })
  // A process that has left the tree may hold the pipes open for ever.
  const letGo = (): unknown => setTimeout(() => [running.stdout.destroy(), running.stderr.destroy()], GRACE_MS).unref()
  cancelSignal.addEventListener('abort', letGo)
  const result = await running
  guard?.stdin?.end('over\n')
  cancelSignal.removeEventListener('abort', letGo)

  // The script may have gone in good time and left a child that ignores the request.
  if (cancelSignal.aborted) running.kill('SIGKILL')
  signal.throwIfAborted()
  if (flood.signal.aborted) {
    throw new Refusal(`${subject} printed more than the ${megabytes(LIMITS.outputBytes)} that one step can give.`)
  }
  if (result.code === 'ENOENT') {
    throw new Refusal(`${subject} needs ${script.interpreter}, which is not installed or is not on the PATH.`)
  }
  if (result.code === 'E2BIG') throw new Refusal(`${subject} cannot start: its arguments are too long for the system.`)
  if (result.exitCode === undefined && !result.signal) {
    throw withoutEffect(new Error(`${subject} cannot start: ${result.originalMessage}.`))
  }
  if (result.exitCode !== 0) {
    const ending = result.signal ? `was ended by ${result.signal}` : `failed with exit code ${result.exitCode}`
    const hidden = mask.text(String(stderr))
    const said = `${hidden.length > STDERR_SHOWN ? '…' : ''}${hidden.slice(-STDERR_SHOWN)}`.trim()
    // An exit code is the script's own word that it has not done its job. A signal may have come at any point.
    throw withoutEffect(new Error(`${subject} ${ending}${said ? `: ${said}` : '.'}`), !result.signal)
  }
  const bytes = Buffer.concat(stdout)
  const text = decode(bytes)
  // Text in another encoding has no NUL, and is a mistake.
  if (files && text === undefined && bytes.includes(0)) return toValue(await files.write({ name: 'output', bytes }))
  if (text === undefined) throw new Refusal(`${subject} printed something that is not UTF-8 text.`)
  return { text: mask.text(text), data: mask.json(jsonOf(text)) }
}
