import { spawn, spawnSync } from 'node:child_process'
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
 * Gives this terminal and its signals to a program, and ends as it does.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export function handOver(command, args, options) {
  const child = spawn(command, args, { stdio: 'inherit', ...options })
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => child.kill(signal))
  }
  child.on('error', (error) => giveUp(`Could not start ${command}: ${error.message}`))
  child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code))
}
