import { GAP } from '#shared/debug/scrubbing.ts'
import { Refusal } from '#shared/errors.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Value } from '#shared/value.ts'
import { listAgentFiles, refuseFaulty } from '../workspace/agent-files.ts'
import { Attachments } from './attachments.ts'
import { helperModel, judge } from './judge.ts'
import type { Prompt } from './prompt.ts'
import { redactData, redactText } from './redaction.ts'

type Stage = 'input' | 'tool_result' | 'output'
/** With no `text` it is the built-in check for secrets. */
export type Guardrail = { name: string; stage: Stage; action: 'block' | 'warn' | 'redact'; text: string | null }

const ROLE = 'You decide whether a text meets a requirement. Yes means that it does, and may pass.'
const HOLDS_A_SECRET = 'It holds what looks like a key, a token or a password.'
const SUBJECTS = { input: 'the input', tool_result: 'a tool’s result', output: 'the answer' }

/** The built-in ones come first, so that no judge is sent a secret that they would have held back. */
export function readGuardrails(workspace: string): Guardrail[] {
  return listAgentFiles(workspace, 'guardrails')
    .map(refuseFaulty)
    .map(({ name, body, values: { builtin, stage = 'output', action = 'block' } }) => {
      return { name, stage, action, text: builtin ? null : body }
    })
    .sort((a, b) => Number(a.text !== null) - Number(b.text !== null))
}

/** Whether a secret is kept out of every prompt. A faulty guardrail fails the step, and is no reason to store one. */
export function guardsInput(workspace: string): boolean {
  return listAgentFiles(workspace, 'guardrails').some(
    ({ values: { builtin, stage, action } }) => builtin && stage === 'input' && action !== 'warn',
  )
}

/** A workspace's guardrails, around one step. */
export class Guardrails {
  readonly #context: StepContext
  readonly #all: Guardrail[]
  readonly #model: string | undefined

  /** `model` judges where the settings name none. */
  constructor(context: StepContext, all: Guardrail[], model: string | undefined) {
    this.#context = context
    this.#all = all
    this.#model = model
  }

  /** Whether a secret goes no further at this stage. It is then taken out before the text is shown or stored. */
  holdsBack(at: Stage): boolean {
    return this.#all.some(({ stage, action, text }) => stage === at && text === null && action !== 'warn')
  }

  async passInput({ text, stock }: Prompt): Promise<Prompt> {
    return {
      text: await this.pass('input', text, '', this.#context.isInputRedacted && text.includes(GAP), stock),
      stock,
    }
  }

  /** The text as it may go on. `name` tells apart the texts of one stage. One that `wasRedacted` had a secret. */
  pass(stage: Stage, text: string, name: string, wasRedacted: boolean, stock: string[] = []): Promise<string> {
    const guardrails = this.#all.filter((known) => known.stage === stage)
    return this.#passAll(guardrails, { text, stock }, name, wasRedacted)
  }

  /** The input's files. A judge sees them with the input, and a document's text is searched for secrets as it is sent. */
  attachments(keepsRecords = false): Attachments {
    const builtIn = this.#all.filter(({ stage, text }) => stage === 'input' && text === null)
    const passText = (text: string, name: string): Promise<string> =>
      this.#passAll(builtIn, { text, stock: [] }, name, false)
    return new Attachments(this.#context, { passText, keepsRecords })
  }

  async #passAll(guardrails: Guardrail[], given: Prompt, name: string, wasRedacted: boolean): Promise<string> {
    let { text, stock } = given
    for (const guardrail of guardrails) {
      const record = `guardrail:${guardrail.name}:${name}`
      const reason =
        guardrail.text === null && wasRedacted
          ? HOLDS_A_SECRET
          : await this.#objection(guardrail, { text, stock }, record)
      if (reason === undefined) continue
      const [who, what] = [`The guardrail "${guardrail.name}"`, SUBJECTS[guardrail.stage]]
      if (guardrail.action === 'block') throw new Refusal(`${who} blocked ${what}: ${reason}`)
      if (guardrail.action === 'redact') text = redactText(text)
      const message = guardrail.action === 'redact' ? `took a secret out of ${what}.` : `warns of ${what}: ${reason}`
      this.#context.note(`${record}:note`, 'warning', `${who} ${message}`)
    }
    return text
  }

  /** For what is said again, as a chat's earlier messages are. No judge is asked again, but a secret in it is still held back. */
  passAgain(said: string): string {
    return this.#all.some(({ action, text }) => text === null && action !== 'warn') ? redactText(said) : said
  }

  async passAnswer<T extends Value>(answer: T, name: string, wasRedacted: boolean): Promise<T> {
    const text = await this.pass('output', answer.text, name, wasRedacted)
    return text === answer.text ? answer : { ...answer, text, data: redactData(answer.data) }
  }

  async #objection(guardrail: Guardrail, { text, stock }: Prompt, name: string): Promise<string | undefined> {
    if (guardrail.text === null) return redactText(text) === text ? undefined : HOLDS_A_SECRET
    const { holds, reason } = await judge(this.#context, {
      name,
      label: `Guardrail "${guardrail.name}"`,
      role: ROLE,
      question: `Requirement: ${guardrail.text}`,
      text,
      stock,
      model: helperModel(this.#context) ?? this.#model,
      attachments: guardrail.stage === 'input' ? this.attachments() : undefined,
    })
    return holds ? undefined : reason
  }
}
