import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { onTestFinished, vi } from 'vitest'
import type { Receipt, StepReceipt } from '#shared/run/receipt.ts'
import type { JsonObject } from '#shared/value.ts'
import type { RunRequest } from '../service/runs/starting.ts'
import { openService, type Service } from '../service/service.ts'
import { APP_ROOT } from '../workspace/home.ts'
import { clusterIn, startTestRunner, TEMPORAL } from './cluster.ts'
import { type CommandResult, runInProcess } from './command.ts'
import { type Script, type ScriptedModel, startModel } from './model.ts'

/** A folder of workflows with a Stepwell home of its own. Make one inside a test, which removes it when it ends. */
export class TestWorkspace {
  readonly #root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'stepwell-')))
  readonly home = path.join(this.#root, 'home')
  readonly folder = path.join(this.#root, 'workspace')
  readonly databaseFile = path.join(this.home, 'stepwell.db')
  readonly #commands: { child: ChildProcess; ended: Promise<unknown> }[] = []
  #service: Service | undefined
  #settings: JsonObject = {}
  #runner: ReturnType<typeof startTestRunner> | undefined

  /** Takes workflows by their names, as YAML text or as data. */
  constructor(workflows: Record<string, string | object> = {}) {
    for (const folder of [this.home, this.folder]) fs.mkdirSync(folder)
    vi.stubEnv('STEPWELL_HOME', this.home)
    for (const [name, workflow] of Object.entries(workflows)) this.workflow(name, workflow)
    if (TEMPORAL) this.settings({ cluster: clusterIn(this.#root) })
    onTestFinished(async () => {
      await (await this.#runner)?.leave()
      for (const { child } of this.#commands) child.kill('SIGKILL')
      await Promise.all(this.#commands.map(({ ended }) => ended))
      this.quit()
      fs.rmSync(this.#root, { recursive: true, force: true })
    })
  }

  /** The real service, in this process. */
  get service(): Service {
    this.#service ??= openService()
    return this.#service
  }

  /** Closes the service as quitting the app does. The next use opens a new one. */
  quit(): void {
    this.#service?.close()
    this.#service = undefined
  }

  write(file: string, content: string | Uint8Array): void {
    fs.mkdirSync(path.dirname(path.join(this.folder, file)), { recursive: true })
    fs.writeFileSync(path.join(this.folder, file), content)
  }

  /** Undefined if there is no such file. */
  read(file: string): string | undefined {
    const place = path.join(this.folder, file)
    return fs.existsSync(place) ? fs.readFileSync(place, 'utf8') : undefined
  }

  workflow(name: string, workflow: string | object): void {
    const content = typeof workflow === 'string' ? workflow : JSON.stringify(workflow, null, 1)
    this.write(`.agents/workflows/${name}.flow.yaml`, content)
  }

  /** Sets top-level keys of the user's settings, and keeps the others. */
  settings(changes: JsonObject): void {
    this.#settings = { ...this.#settings, ...changes }
    fs.writeFileSync(path.join(this.home, 'settings.yaml'), JSON.stringify(this.#settings, null, 1))
  }

  /** Makes a scripted server the default model, `local/test`. A token costs a tenth of a cent. */
  async model(script: Script = ({ line }) => line): Promise<ScriptedModel> {
    const model = await startModel(script)
    onTestFinished(() => model.close())
    const local = { type: 'openai-compatible', base_url: model.url, prices: { test: { input: 1000, output: 1000 } } }
    this.settings({ model: 'local/test', providers: { local } })
    return model
  }

  async start(name: string, request: Partial<RunRequest> = {}): Promise<string> {
    const usual = { workspace: this.folder, origin: 'command', input: '', inputs: {} } as const
    if (!TEMPORAL) return this.service.runs.start({ ...usual, name, ...request })
    this.#runner ??= startTestRunner(this.folder)
    await this.#runner
    const run = await this.service.runs.start({ ...usual, name, ...request, cluster: true })
    await this.service.clusters.sync(run)
    return run
  }

  async #nextLook(run: string): Promise<void> {
    await this.service.runs.nextLook()
    if (TEMPORAL) await this.service.clusters.sync(run)
  }

  /** Goes on with a run until it has ended or is waiting. */
  async rest(run: string): Promise<Receipt> {
    const { runs } = this.service
    while (runs.goOn(run) === 'running') await this.#nextLook(run)
    return runs.receipt(run)
  }

  /** As `rest`, but stays for timers and deadlines. */
  async end(run: string): Promise<Receipt> {
    const { runs } = this.service
    while (['running', 'waiting'].includes(runs.goOn(run))) await this.#nextLook(run)
    return runs.receipt(run)
  }

  async run(name: string, request?: Partial<RunRequest>): Promise<Receipt> {
    return this.rest(await this.start(name, request))
  }

  /** Gives an answer that must be accepted, and goes on with its run. */
  async answer(task: { id: string }, action: string, data: JsonObject = {}): Promise<Receipt> {
    const result = await this.service.tasks.answer(task.id, { action, data }, false)
    if (result.outcome !== 'accepted') throw new Error(`The answer was not accepted: ${JSON.stringify(result)}`)
    return this.rest(result.run)
  }

  /** Starts the built `stepwell` command here. Tests run on Electron's Node, as the command does. */
  spawn(...args: string[]): { child: ChildProcess; ended: Promise<CommandResult> } {
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', STEPWELL_HOME: this.home }
    const child = spawn(process.execPath, [path.join(APP_ROOT, 'out/main/cli.cjs'), ...args], { cwd: this.folder, env })
    const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
      ([[code], stdout, stderr]) => ({ code, stdout, stderr }),
    )
    this.#commands.push({ child, ended })
    return { child, ended }
  }

  /** Runs a command here, in this process. For kills, races and what ends with a process, use `spawn`. */
  command(...args: string[]): Promise<CommandResult> {
    vi.stubEnv('STEPWELL_HOME', this.home)
    return runInProcess(this.folder, args)
  }
}

/** Each step's status, by its id. */
export function statuses({ steps }: { steps: StepReceipt[] }): Record<string, string> {
  return Object.fromEntries(steps.map(({ id, status }) => [id, status]))
}
