import { spawn } from 'node:child_process'
import { once } from 'node:events'

/** Starts a program that runs until it is disposed of. */
export function startProgram(command: string, args: string[] = [], options = {}) {
  const child = spawn(command, args, { stdio: ['pipe', 'ignore', 'ignore'], ...options })
  const ended = once(child, 'exit')
  return {
    child,
    async [Symbol.asyncDispose]() {
      child.kill()
      await ended
    },
  }
}
