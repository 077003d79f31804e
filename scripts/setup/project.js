import { spawn, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { constants, homedir } from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

/** Programs that set-up fetches are kept here, and shared by every checkout. */
export const cacheFolder = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'stepwell')

/**
 * Set-up speaks on standard error, which leaves standard output to the command that follows it.
 * @param {string} message
 */
export function say(message) {
  process.stderr.write(`${message}\n`)
}

/**
 * @param {string} message
 * @returns {never}
 */
export function giveUp(message) {
  say(message)
  process.exit(1)
}

/**
 * Runs a set-up command in the project's folder, and ends this process if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function must(command, args, options) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options })
  if (status !== 0) giveUp(`${[command, ...args].join(' ')} failed${error ? `: ${error.message}` : '.'}`)
}

/**
 * @param {string} program
 * @returns {boolean}
 */
export function isInstalled(program) {
  return spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0
}

/**
 * Gives this terminal and its signals to a program, and ends as it does. The program also gets a pipe, which closes
 * however this process ends, since a SIGKILL cannot be passed on.
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
export function handOver(command, args, env) {
  const child = spawn(command, args, { stdio: [0, 1, 2, 'pipe'], env: { ...env, STEPWELL_LAUNCHER_FD: '3' } })
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => child.kill(signal))
  }
  child.on('error', (error) => giveUp(`Could not start ${command}: ${error.message}`))
  child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code))
}

/**
 * Where npm's shell stays between npm and its script, as Debian's does: the shell's parent.
 * @param {number} pid
 * @returns {string | undefined}
 */
function parentOfShell(pid) {
  try {
    return /^\d+ \((?:da|ba|a)?sh\) \S (\d+)/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))?.[1]
  } catch {
    return undefined
  }
}

/** Ends this process once the npm that started it has ended. Its shell passes no signal on. */
export function endWithNpm() {
  const starters = () => `${process.ppid} ${parentOfShell(process.ppid)}`
  const atFirst = starters()
  const timer = setInterval(() => {
    if (starters() === atFirst) return
    clearInterval(timer)
    process.kill(process.pid, 'SIGTERM')
  }, 500).unref()
}
