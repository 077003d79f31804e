import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import os from 'node:os'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { App, test as appTest, expect, ROOT } from './app.ts'
import { startTemporal } from './servers.js'

/** Machines that share only a Temporal server and a store. Each has a home and a copy of the workspace. */
export class TestCluster {
  readonly store = fs.mkdtempSync(path.join(os.tmpdir(), 'stepwell-store-'))
  readonly queue = path.basename(this.store)
  readonly machines: App[] = []
  readonly temporal
  readonly #children = []
  readonly #servers = []
  readonly #files = {}

  constructor(temporal) {
    this.temporal = temporal
  }

  get settings() {
    return { address: this.temporal.address, queue: this.queue, store: this.store }
  }

  /** On every machine, also on those that come later. */
  write(name, content) {
    this.#files[name] = content
    for (const machine of this.machines) machine.write(name, content)
  }

  /** Steps with no links are put in a chain. */
  writeFlow(name, nodes, more = {}) {
    const edges = nodes.slice(1).map(({ id }, at) => ({ from: nodes[at].id, to: id }))
    this.write(`.agents/workflows/${name}.flow.yaml`, { mode: 'accept-edits', nodes, edges, ...more })
  }

  machine(cluster = {}, settings = {}, machine = new App()) {
    for (const [name, content] of Object.entries(this.#files)) machine.write(name, content)
    const web = { allow_private: true, allow_domains: ['127.0.0.1'] }
    machine.writeSettings({ web, cluster: { ...this.settings, ...cluster }, ...settings })
    this.machines.push(machine)
    return machine
  }

  /** A command that goes on. It is Stepwell's own process, so it can be frozen. */
  spawn(machine: App, ...args) {
    const env = { ...machine.env, ELECTRON_RUN_AS_NODE: '1' }
    const child = spawn(process.env.STEPWELL_ELECTRON, [path.join(ROOT, 'out/main/cli.cjs'), ...args], {
      cwd: machine.workspace,
      env,
    })
    const command = { child, said: '', printed: text(child.stdout), ended: once(child, 'exit').then(([code]) => code) }
    child.stderr.on('data', (piece) => {
      command.said += piece
    })
    this.#children.push(command)
    return command
  }

  async runner(machine = this.machine(), ...args) {
    const runner = this.spawn(machine, 'runner', ...args)
    await expect.poll(() => runner.said, { timeout: 60_000 }).not.toBe('')
    expect(runner.said).toContain('Serving the queue')
    return Object.assign(runner, { machine })
  }

  /** Serves a machine's HTTP API, and gives a way to start a run on the cluster through it. */
  async starter(machine: App) {
    const serving = this.spawn(machine, 'serve', '--port', '0')
    await expect.poll(() => serving.said, { timeout: 60_000 }).toContain('/v1')
    const headers = {
      authorization: `Bearer ${(await machine.command('token')).stdout.trim()}`,
      'content-type': 'application/json',
    }
    return async (workflow: string, input: string) => {
      const body = JSON.stringify({ workflow, input, cluster: true })
      const reply = await fetch(`${/http:\S+\/v1/.exec(serving.said)[0]}/runs`, { method: 'POST', headers, body })
      expect(reply.status, await reply.text()).toBe(202)
    }
  }

  /** A site that notes each request as `METHOD /path`, and answers once `answer` has resolved. */
  async site(answer = async (_seen: string): Promise<unknown> => 'ok') {
    const requests: string[] = []
    const server = http.createServer(async (request, response) => {
      const seen = `${request.method} ${request.url}`
      requests.push(seen)
      request.resume()
      const body = await answer(seen)
      response.writeHead(typeof body === 'number' ? body : 200).end(Buffer.isBuffer(body) ? body : String(body))
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    this.#servers.push(server)
    return { url: `http://127.0.0.1:${server.address().port}`, requests }
  }

  said() {
    return this.#children.map(({ said }) => said).join('\n')
  }

  async close() {
    for (const { child } of this.#children) child.kill('SIGKILL')
    await Promise.all(this.#children.map(({ ended }) => ended))
    for (const server of this.#servers) server.close().closeAllConnections()
    for (const machine of this.machines) await machine.quit()
    for (const folder of [this.store, ...this.machines.map(({ root }) => root)])
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
  }
}

export const test = appTest.extend<{ cluster: TestCluster }, { temporal }>({
  temporal: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      await using temporal = await startTemporal()
      await use(temporal)
    },
    { scope: 'worker' },
  ],
  async cluster({ temporal }, use) {
    const cluster = new TestCluster(temporal)
    await use(cluster)
    if (test.info().status !== 'passed') console.log(cluster.said())
    await cluster.close()
  },
})

export { expect }
