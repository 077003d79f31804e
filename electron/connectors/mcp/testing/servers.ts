import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import path from 'node:path'
import { onTestFinished } from 'vitest'
import type { HttpServer, StdioServer } from '../config.ts'

const EVERYTHING = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js')
const AS_NODE = { ELECTRON_RUN_AS_NODE: '1' }

export function everythingOverStdio(env: Record<string, string> = {}): StdioServer {
  return { command: process.execPath, args: [EVERYTHING, 'stdio'], env: { ...AS_NODE, ...env } }
}

/** Its tools: `pid`, `hang`, `die`, `flood`, `heard` (the methods it was sent) and `once` (no answer the first time). */
export function unrulyServer(env: Record<string, string> = {}): StdioServer {
  return { command: process.execPath, args: [path.join(import.meta.dirname, 'unruly.ts')], env: { ...AS_NODE, ...env } }
}

/** It speaks only the revision of 2026-07-28. Its tool `greet` takes a `name`. */
export function modernOverStdio(): StdioServer {
  return { command: process.execPath, args: [path.join(import.meta.dirname, 'modern.ts'), 'stdio'], env: AS_NODE }
}

// By itself it would listen on every interface, and not tell which port it got.
const ON_LOOPBACK = `import net from 'node:net'
const { listen } = net.Server.prototype
net.Server.prototype.listen = function (port) {
  return listen.call(this, Number(port), '127.0.0.1', () => process.send(this.address().port))
}`

export type RunningServer = { server: HttpServer; port: number; log(): string; kill(): Promise<unknown> }

export async function everythingOverHttp(wantedPort = 0): Promise<RunningServer> {
  const args = ['--import', `data:text/javascript,${encodeURIComponent(ON_LOOPBACK)}`, EVERYTHING, 'streamableHttp']
  const env = { ...AS_NODE, PORT: String(wantedPort) }
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'ignore', 'ipc'] })
  let log = ''
  child.stdout?.on('data', (text) => {
    log += text
  })
  const exited = once(child, 'exit')
  const kill = (): Promise<unknown> => {
    child.kill('SIGKILL')
    return exited
  }
  onTestFinished(async () => void (await kill()))
  const [port] = await once(child, 'message')
  return { server: { url: `http://127.0.0.1:${port}/mcp`, headers: {} }, port, log: () => log, kill }
}
