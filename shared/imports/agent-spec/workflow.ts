import { spell } from '../../expr/reads.ts'
import type { StepType } from '../../steps/registry.ts'
import type { KeyPath } from '../../value.ts'
import { excerpt, suggestion } from '../../wording.ts'
import { Draft, type Keys, modelOf, type Surroundings, titleFrom } from '../draft.ts'
import { celLiteral, filledIn, hasRun, keysIn, literalText, stepNamed } from '../expressions.ts'
import { type Entry, Named } from '../source.ts'
import { blankTool, extracted, type Tool, toolsIn, VARIABLE } from './tools.ts'

/** What a step of the spec gives to those after it. */
interface Output {
  /** The expression for its text. */
  text: string
  /** The expression for one of its fields, or undefined if it cannot have that field. */
  field(path: KeyPath): string | undefined
}

/** The step of ours that holds an output, which may be a person's answer. */
type Held = Output & { id: string; isAnswer?: true }

/** A link that waits for the next step to be added. */
type End = { from: string; condition?: Keys }

interface Agent {
  /** What every action step is told first. */
  introduction: string[]
  model: string | undefined
  threshold: number | undefined
  tools: Map<string, Tool>
  /** The steps were copied without their tools, so those are left to fill in. */
  lacksTools: boolean
}

const COMPARISON = /^([^\s=!<>]+)\s*(==|!=|>=|<=|>|<)\s*(true|false|-?\d+(?:\.\d+)?|-?\.\d+|"[^"]*"|'[^']*')$/i
/** Naming each earlier step in each later one would make a long workflow's file grow with its square. */
const MOST_OUTPUTS_NAMED = 20
/** Likewise for asking, in a row of conditions, which of their tools has run. */
const MOST_TOOLS_ASKED = 4
const ALL_OUTPUTS = 'steps.map(id, "Output of " + id + ":\\n" + steps[id].text).join("\\n\\n")'

function promptText(entry: Entry): string {
  if (VARIABLE.test(entry.text()))
    entry.warn('A variable is filled in only in a tool’s address and headers. Here it stays as text.')
  return literalText(entry.word())
}

function held(id: string, field: Output['field']): Held {
  return { id, text: `${stepNamed(id)}.text`, field }
}

class SpecReader {
  readonly #draft: Draft
  readonly #agent: Agent
  readonly #names: string[]
  readonly #outputs = new Named<Output>()
  /** The steps of the spec that have an id of their own among ours. */
  readonly #ids: Map<string, string>
  #ends: End[] = []
  /** The name of the step being read. */
  #name = ''
  /** The expression for the latest text from a model or a tool that runs whatever the conditions say. */
  #latestForSure = 'input'
  /** The tools that conditions may have called since then, the latest first. */
  #calledSince: Held[] = []
  /** The expressions for the buttons that answered the approvals. */
  readonly #pressed = new Set<string>()
  readonly usedTools = new Set<Tool>()

  constructor(draft: Draft, agent: Agent, names: string[]) {
    this.#draft = draft
    this.#agent = agent
    this.#names = names
    // Taken first, so that no step that we add gets one of them.
    this.#ids = new Map(names.map((name) => [name, draft.newId(name)]))
  }

  /** The expression for the latest text from a model or a tool. */
  get #latest(): string {
    return this.#calledSince.map(({ id, text }) => `${hasRun(id)} ? ${text} : `).join('') + this.#latestForSure
  }

  #append(id: string, type: StepType, settings?: Keys): string {
    this.#draft.add(id, type, settings)
    for (const { from, condition } of this.#ends) this.#draft.link(from, id, condition)
    this.#ends = [{ from: id }]
    return id
  }

  #read(path: string, at: Entry): string {
    const [name, ...field] = keysIn(path, at)
    if (name === 'input' && !this.#outputs.has(name)) at.fail('The run’s input is text, and has no fields.')
    const output = this.#outputs.earlier(String(name), this.#name, at, this.#names)
    const fault = `The step "${excerpt(this.#name)}" reads "${excerpt(path)}", which is no field of "${name}". A step without confidence_gate gives only "text".`
    return (field.length > 0 && output.field(field)) || at.fail(fault)
  }

  #action(entry: Entry, id: string): Held {
    const { action, inputs, query, confidence_gate } = entry.keys(
      'step',
      'type',
      'action',
      'inputs',
      'query',
      'confidence_gate',
    )
    const fields = typeof inputs.value === 'string' ? [inputs] : inputs.items()
    const task = [
      `Step: ${literalText(this.#name)}`,
      `Action: ${promptText(action)}`,
      fields.length > 0 && `Relevant fields: ${fields.map(promptText).join(', ')}`,
      query.given && `Query: ${promptText(query)}`,
    ]
    const earlier =
      this.#outputs.size > MOST_OUTPUTS_NAMED
        ? [filledIn(ALL_OUTPUTS)]
        : Array.from(this.#outputs, ([name, { text }]) => `Output of ${literalText(name)}:\n${filledIn(text)}`)
    const { introduction, model, threshold } = this.#agent
    const isGated = confidence_gate.flag()
    this.#append(id, 'agent', {
      instructions: [introduction.join('\n'), task.filter(Boolean).join('\n'), ...earlier].filter(Boolean).join('\n\n'),
      input: filledIn('input'),
      tools: [],
      model,
      confidence_gate: isGated ? (threshold ?? true) : undefined,
    })
    if (!isGated) return held(id, (path) => (path.join('.') === 'text' ? `${stepNamed(id)}.text` : undefined))
    return held(id, (path) =>
      spell(['steps', id, 'data', ...(path.length > 1 && path[0] === 'result' ? path.slice(1) : path)]),
    )
  }

  #approval(id: string, question: string, title?: string): Held {
    const shown = this.#latest === 'input' ? ['input'] : ['input', this.#latest]
    this.#append(id, 'human_task', {
      title: title ?? titleFrom(id),
      instructions: question,
      input: shown.map(filledIn).join('\n\n'),
    })
    const stop = this.#draft.add(this.#draft.newId(`${id}_rejected`), 'stop', {
      title: 'Rejected',
      status: 'rejected',
      message: `${literalText(`The step "${this.#name}" was rejected.`)} ${filledIn('incoming.data.note')}`,
    })
    this.#draft.link(id, stop, { default: true })
    this.#ends = [{ from: id, condition: { when: 'output.data.action == "approve"', label: 'Approved' } }]
    const pressed = `${stepNamed(id)}.data.action`
    this.#pressed.add(pressed)
    const approved = `${pressed} == "approve"`
    return {
      ...held(id, (path) => (path.join('.') === 'approved' ? `(${approved})` : spell(['steps', id, 'data', ...path]))),
      isAnswer: true,
    }
  }

  /** `ownId` is for the step that holds the tool's result. */
  #tool(name: string, at: Entry, ownId?: string): Held {
    const { tools, lacksTools } = this.#agent
    const tool =
      (lacksTools ? blankTool(name, at) : tools.get(name)) ??
      at.fail(
        `The step "${excerpt(this.#name)}" calls "${excerpt(name)}", which is not under agent.tools.${suggestion(name, [...tools.keys()])}`,
      )
    this.usedTools.add(tool)
    const request = tool.request((path, place) => this.#read(path, place))
    const id = ownId ?? this.#draft.newId(name)
    const words = titleFrom(name)
    if (tool.needsApproval)
      this.#approval(this.#draft.newId(`${id}_approval`), literalText(`Call the tool ${name}?`), 'Allow the call')
    if (!tool.extract) {
      this.#append(id, 'api_call', { title: words, ...request })
      return held(id, (path) => spell(['steps', id, 'data', 'body', ...path]))
    }
    const call = this.#append(this.#draft.newId(`${id}_call`), 'api_call', { title: words, ...request })
    this.#append(id, 'set', { title: `Take ${tool.extract.at(-1)}`, value: extracted(call, tool.extract) })
    // What is extracted is often one plain value, which has no fields but goes by these names.
    return held(id, ([key, ...rest]) =>
      rest.length === 0 && (key === 'text' || key === 'result')
        ? `resultOf(${stepNamed(id)}, "${key}")`
        : spell(['steps', id, 'data', key ?? '', ...rest]),
    )
  }

  #branch(entry: Entry, gateway: string): Held {
    const action = entry.word()
    if (/^request_human_approval(\(\))?$/.test(action))
      return this.#approval(this.#draft.newId(`${gateway}_approval`), 'Go on with this request?', 'Ask for approval')
    const [, tool] = /^execute_tool\s*\((.+)\)$/.exec(action) ?? []
    if (tool) return this.#tool(tool.trim().replace(/^(["'])(.*)\1$/, '$2'), entry)
    return entry.fail(
      `The step "${excerpt(this.#name)}" has the branch action "${excerpt(action)}". Use execute_tool(name) or request_human_approval.`,
    )
  }

  #comparison(entry: Entry): string {
    const [, path, operator, literal] = COMPARISON.exec(entry.word()) ?? []
    if (!path || !literal) {
      return entry.fail(
        `The step "${excerpt(this.#name)}" needs one comparison, such as \`classify.category == "weather"\`: a step’s field, then ==, !=, >, >=, < or <=, and then true, false, a number or quoted text.`,
      )
    }
    const value = /^["']/.test(literal)
      ? literal.slice(1, -1)
      : /^[tf]/i.test(literal)
        ? /^t/i.test(literal)
        : Number(literal)
    const read = this.#read(path, entry)
    if (this.#pressed.has(read) && value !== 'approve' && value !== 'reject')
      entry.fail(
        `The step "${excerpt(this.#name)}" compares "${excerpt(path)}", which is "approve" or "reject", with ${excerpt(literal)}.`,
      )
    return `${read} ${operator} ${celLiteral(value)}`
  }

  #condition(entry: Entry, id: string): Output {
    const keys = entry.keys('step', 'type', 'if', 'then', 'else')
    const when = this.#comparison(keys.if)
    if (this.#calledSince.length >= MOST_TOOLS_ASKED) {
      const kept = this.#append(this.#draft.newId('latest'), 'set', { value: filledIn(this.#latest) })
      this.#latestForSure = `${stepNamed(kept)}.text`
      this.#calledSince = []
    }
    this.#append(id, 'exclusive')
    this.#ends = [{ from: id, condition: { when, label: excerpt(keys.if.word().replace(/^[^.]*\./, ''), 40) } }]
    const [yes, afterYes] = [this.#branch(keys.then, id), this.#ends]
    this.#ends = [{ from: id, condition: { default: true } }]
    const no = this.#branch(keys.else, id)
    this.#ends = [...afterYes, ...this.#ends]
    const tools = [yes, no].filter(({ isAnswer }) => !isAnswer)
    this.#calledSince = [...tools, ...this.#calledSince]
    const either = (a?: string, b?: string): string => `${hasRun(yes.id)} ? ${a} : ${b}`
    return { text: either(yes.text, no.text), field: (path) => `(${either(yes.field(path), no.field(path))})` }
  }

  #step(entry: Entry, id: string): Output {
    const type = entry.at('type').given?.choice('action', 'condition', 'tool', 'approval') ?? 'action'
    if (type === 'condition') return this.#condition(entry, id)
    if (type === 'approval') {
      const { message } = entry.keys('step', 'type', 'message')
      return this.#approval(id, message.given ? promptText(message) : 'Go on with this request?')
    }
    const tool = type === 'tool' && entry.keys('step', 'type', 'tool').tool
    const output = tool ? this.#tool(tool.word(), tool, id) : this.#action(entry, id)
    this.#latestForSure = output.text
    this.#calledSince = []
    return output
  }

  read(steps: Entry[]): void {
    for (const step of steps) {
      this.#name = step.at('step').word()
      this.#outputs.add(step.at('step'), this.#step(step, this.#ids.get(this.#name) ?? ''))
    }
    // A run that ends with an approval gives what was approved, and not the form's answer.
    const approvals = this.#ends.filter(({ condition }) => condition).length
    if (approvals === 0) return
    const name = approvals === this.#ends.length ? 'approved' : 'result'
    this.#append(this.#draft.newId(name), 'set', { value: filledIn(this.#latest) })
  }
}

function thresholdIn(guardrails: Entry, steps: Entry[]): number | undefined {
  const { confidence_threshold: threshold, fallback_action } = guardrails.keys(
    'confidence_threshold',
    'fallback_action',
  )
  fallback_action.given?.choice('escalate_to_human')
  if (threshold.given && !steps.some((step) => step.at('confidence_gate').flag()))
    threshold.warn('No step has confidence_gate, so nothing is held to this threshold.')
  return threshold.given?.number('a number from 0 to 1', (value) => value >= 0 && value <= 1)
}

/** A later version may give the same text another meaning, so none of it can be trusted to carry over. */
function refuseOtherVersion(version: Entry): void {
  if (version.given && !/^v?1(\.0(\.\d+)?)?$/i.test(version.word()))
    version.fail(`This agent spec is of version ${excerpt(version.word())}, and Stepwell reads only version 1.0.`)
}

export function agentSpecWorkflow(file: Entry, surroundings: Surroundings): Draft {
  refuseOtherVersion(file.at('version'))
  // What stands under `agent` is often copied out by itself.
  const isExcerpt = !file.at('agent').given
  const { version, agent } = isExcerpt ? { version: undefined, agent: file } : file.keys('version', 'agent')
  const keys = agent.keys('id', 'name', 'description', 'role', 'goal', 'model', 'tools', 'guardrails', 'workflow')
  const draft = new Draft((keys.id.given ?? keys.name.given)?.word() ?? 'agent')
  draft.top = { title: keys.name.given?.word(), description: (keys.description.given ?? keys.goal.given)?.word() }
  draft.about = { Version: version?.given?.word() }

  const steps = keys.workflow.steps()
  const { provider, name } = keys.model.keys('provider', 'name')
  const tools = toolsIn(keys.tools)
  const introduction = Object.entries({ Role: keys.role, Goal: keys.goal }).flatMap(([label, entry]) =>
    entry.given ? `${label}: ${promptText(entry)}` : [],
  )
  const about = {
    introduction,
    tools,
    lacksTools: isExcerpt && !keys.tools.given,
    model: modelOf(provider, name, surroundings),
    threshold: thresholdIn(keys.guardrails, steps),
  }
  const reader = new SpecReader(
    draft,
    about,
    steps.map((step) => step.at('step').word()),
  )
  reader.read(steps)
  for (const tool of tools.values())
    if (!reader.usedTools.has(tool))
      tool.entry.warn(`No step calls the tool "${excerpt(tool.name)}", so it is left out.`)
  return draft
}
