import { inUsersWords } from '#shared/debug/recording.ts'
import { askedOf } from '#shared/debug/traces.ts'
import { Refusal } from '#shared/errors.ts'
import type { RunFiles } from '#shared/files/access.ts'
import type { Change, ModelPrompt, ModelWork } from '#shared/run/context.ts'
import type { Task } from '#shared/run/events.ts'
import type { CallRecord } from '#shared/run/model-calls.ts'
import type { StepRun } from '#shared/run/state.ts'
import type { StateAccess } from '#shared/run/workflow-state.ts'
import { type UserSettings, userSettings } from '#shared/settings.ts'
import type { Json, JsonObject } from '#shared/value.ts'
import { shortHashOf } from '../../steps/tools/scripts.ts'
import { JournalledContext } from '../execution/context.ts'
import type { Job } from '../execution/job.ts'
import type { Script } from './script.ts'

/** These read the workspace's agents, skills and rules, which are as much under test as the workflow is. */
const OWN_FILES = new Set(['brief', 'guardrails'])

const PARTS_ASKED = { system: 'The system prompt', tools: 'The list of tools', prompt: 'The prompt' }

const refuseFile = (): never => {
  throw new Refusal('A test holds a file’s record and not its bytes, so it cannot open or make one.')
}
const NO_FILES: RunFiles = { has: () => true, open: refuseFile, write: refuseFile }

/** A context that answers from a test's recordings. It never does the work that it is handed. */
export class ReplayContext extends JournalledContext {
  readonly #stepRun: StepRun
  readonly #script: Script

  constructor(job: Job, stepRun: StepRun, script: Script) {
    super(job, stepRun)
    this.#stepRun = stepRun
    this.#script = script
  }

  override get files(): RunFiles {
    return NO_FILES
  }

  /** Not this user's, so that a test comes out the same on every machine. */
  override settings(): UserSettings {
    return userSettings.parse({ agent: this.#script.test.agent })
  }

  override async record<T extends Json>(name: string, work: () => Promise<T>): Promise<T> {
    if (OWN_FILES.has(name)) return work()
    if (name.startsWith('tools:')) {
      const what = `The listing of the tools of ${name.slice('tools:'.length)}`
      return (this.#script.nextCall(this.#stepRun, 'server') ?? this.#miss(what)).call.offers as T
    }
    const { call, at } = this.#script.nextCall(this.#stepRun, 'tool') ?? this.#miss('A call of a tool')
    if (call.script) {
      const { skill, name: script, hash } = call.script
      const today = shortHashOf(this.workspace, skill, script)
      this.#script.compareScript(this.#stepRun, `${skill}/${script}`, [...at, 'script'], hash, today)
    }
    return { text: call.result, ...(call.failed && { isError: true }), redacted: call.redacted } as Json as T
  }

  override async recordOnce<T extends Json>(_name: string, change: Change): Promise<T> {
    return this.#miss(typeof change === 'string' ? change : change.action)
  }

  override async recordModelCall<T extends Json>(_name: string, _work: ModelWork<T>, prompt: ModelPrompt): Promise<T> {
    const asked = inUsersWords(askedOf(prompt))
    const { call, at } = this.#script.nextCall(this.#stepRun, 'reply') ?? this.#miss('A call to a model', asked.prompt)
    const expected = inUsersWords(call)
    for (const [key, what] of Object.entries(PARTS_ASKED) as [keyof typeof PARTS_ASKED, string][])
      this.#script.compare(this.#stepRun, what, [...at, key], expected[key], asked[key] ?? '')
    const toolCalls = call.tool_calls?.map(({ name, arguments: input }, index) => ({ id: String(index), name, input }))
    const reply = {
      text: call.reply,
      ending: call.ending ?? 'stop',
      ...(toolCalls && { toolCalls }),
      ...(call.redacted && { redacted: true as const }),
    }
    return { ...reply, ...prompt, label: '', follows: null } satisfies CallRecord as Json as T
  }

  override async ask(_name: string, request: () => Promise<Omit<Task, 'id'>>): Promise<JsonObject | null> {
    const found = this.#script.nextCall(this.#stepRun, 'person')
    return (found ?? this.#miss('A question to a person', (await request()).title)).call.answer
  }

  /** A test changes no state, and finds none but its file's. */
  override get state(): StateAccess {
    return {
      turn: this.#stepRun.path,
      read: async () => null,
      update: async () => undefined,
      alone: (_kind, _name, work) => work(),
      claim: async () => this.#miss('A claim of items'),
      madeFrom: () => undefined,
    }
  }

  override waitUntil(): void {
    // Nothing is waited for in a test.
  }

  /** A step that was recorded as failing does so where its calls run out. */
  #miss(what: string, asked = ''): never {
    const { error } = this.#script.take(this.#stepRun)
    throw error === undefined ? this.#script.unrecorded(this.#stepRun, what, asked) : new Refusal(error)
  }
}
