import { spawn } from 'node:child_process'
import { once } from 'node:events'
import net from 'node:net'

/** Starts a program that runs until it is disposed of. */
export function startProgram(command, args = [], options = {}) {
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

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

export function answers(address) {
  return fetch(address).then(
    ({ ok }) => ok,
    () => false,
  )
}
