import { LIMITS } from '../../limits.ts'
import { isObject, type JsonObject, toText } from '../../value.ts'
import { excerpt } from '../../wording.ts'
import { Draft, defined, type Found, type Keys, type Surroundings } from '../draft.ts'
import { filledIn, literalText } from '../expressions.ts'
import type { Entry } from '../source.ts'
import { Bindings } from './bindings.ts'
import { Inputs } from './inputs.ts'
import { requiredBindings, type SkillSchemas, schemasIn } from './skills.ts'
import { type Step, Steps } from './steps.ts'

const USUAL_CONCURRENCY = 3

/** What a template takes from the card that it came on. */
interface Card {
  address: Entry | undefined
  schemas: SkillSchemas
}

function executionIn(entry: Entry): { isSequential: boolean; keys: Keys } {
  const { mode, max_concurrency, on_error } = entry.keys('mode', 'max_concurrency', 'on_error')
  const isSequential = (mode.given?.choice('sequential', 'parallel', 'dag') ?? 'sequential') === 'sequential'
  const most = max_concurrency.given?.number(
    'a whole number from 1 up',
    (value) => Number.isInteger(value) && value >= 1,
  )
  const goesOn = on_error.given?.choice('fail_fast', 'continue_with_partial') === 'continue_with_partial'
  const concurrency = isSequential ? 1 : Math.min(most ?? USUAL_CONCURRENCY, LIMITS.steps)
  return { isSequential, keys: { concurrency, on_error: goesOn ? 'continue' : undefined } }
}

function addressIn(entry: Entry): string {
  const address = entry.word()
  if (!/^https?:\/\/[^\s/]/i.test(address)) entry.fail('This needs an address that starts with https:// or http://.')
  return address
}

function agentOf(own: Entry, card: Card | undefined, { agent }: Surroundings): string | undefined {
  const bare = (address: string): string => address.replace(/\/*(\.well-known\/[^/]*)?$/, '')
  if (agent && own.given && bare(own.word()) !== bare(agent))
    own.warn(`Its skills are sent to ${excerpt(agent, 200)} in place of ${excerpt(own.word(), 200)}.`)
  if (agent) return agent
  const named = own.given ?? card?.address
  if (named) return addressIn(named)
  own.warn(
    'No agent is named, so the workflow cannot run yet. Import it with the agent’s address, or fill in each step’s.',
  )
  return undefined
}

function payloadOf(step: Step, bindings: Bindings): JsonObject {
  const params = step.keys.params.pairs().map(([name, param]) => {
    const value = bindings.value(param, step)
    if (value === null) param.warn('A parameter that is null is not sent.')
    return [name, value]
  })
  const given: JsonObject = Object.fromEntries(params)
  const artifacts = 'artifacts' in given ? given.artifacts : bindings.artifactsFor(step)
  return defined({ ...given, conversation_id: given.conversation_id ?? filledIn('run.id'), artifacts })
}

function templateIn(entry: Entry, card: Card | undefined, surroundings: Surroundings): Draft {
  const keys = entry.keys(
    'id',
    'name',
    'version',
    'description',
    'matching',
    'inputs',
    'execution',
    'steps',
    'outputs',
    'metadata',
    'ui',
  )
  const metadata = keys.metadata.keys(
    'requires_approval',
    'estimated_duration_seconds',
    'owner',
    'source_agent_id',
    'source_agent_url',
  )
  const ui = keys.ui.keys('category', 'display_name', 'summary', 'input_overrides')
  const draft = new Draft((keys.id.given ?? keys.name.given ?? keys.id).word())
  if (keys.matching.pairs().length > 0)
    keys.matching.warn(
      'Stepwell starts a workflow by its name, so patterns, tags, priority and semantic_fallback are left out.',
    )

  const url = agentOf(metadata.source_agent_url, card, surroundings)
  const execution = executionIn(keys.execution)
  const inputs = new Inputs(keys.inputs)
  const steps = new Steps(keys.steps.steps(), draft)
  const bindings = new Bindings(steps, inputs, execution.isSequential)
  // First, since a value that can skip a step is an input, which the other steps then fall back on.
  const skips = steps.list.map((step) => bindings.skipIf(step))
  for (const step of steps.list) {
    const settings = { url: url && literalText(url), skill: step.keys.skill_id.name(), data: payloadOf(step, bindings) }
    if (card) for (const binding of requiredBindings(step, card.schemas)) bindings.insistOn(binding, step)
    draft.add(step.id, 'a2a_call', { ...settings, input: '', skip_if: skips[step.index] })
    for (const before of steps.linkedTo(step)) draft.link(before.id, step.id)
  }

  const { final } = keys.outputs.keys('final')
  const [last] = [...steps.list.filter((step) => step.keys.is_final.flag()), ...steps.list.slice(-1)]
  const result = final.keys('from', 'optional').from.given ? bindings.value(final) : last && bindings.resultOf(last)
  const fields = inputs.fields(ui.input_overrides)
  const [title, description] = [
    (ui.display_name.given ?? keys.name.given)?.word(),
    (ui.summary.given ?? keys.description.given)?.word(),
  ]
  draft.top = {
    title,
    description,
    category: ui.category.given?.word(),
    inputs: fields.length > 0 ? fields : undefined,
    requires_approval: metadata.requires_approval.flag() || undefined,
    ...execution.keys,
    result,
  }
  const unlessShown = (fact: Entry, shown?: string): string | undefined =>
    fact.given?.word() === shown ? undefined : fact.given?.word()
  draft.about = {
    Id: draft.id,
    Name: unlessShown(keys.name, title),
    Version: keys.version.given?.word(),
    Description: unlessShown(keys.description, description),
    Owner: metadata.owner.given?.word(),
    Agent: metadata.source_agent_id.given?.word(),
    'Estimated seconds': metadata.estimated_duration_seconds.given?.word(),
  }
  return draft
}

function cardIn(root: Entry): Card {
  const address = root.at('url').given ?? root.at('supportedInterfaces').items()[0]?.at('url')
  return { address, schemas: schemasIn(root.at('skills').value) }
}

/** The templates of one object, a list, a wrapper or an agent's card. */
export function templatesIn(root: Entry, surroundings: Surroundings): Found[] {
  const file = isObject(root.value) ? root.value : {}
  const isWrapped = Array.isArray(file.workflows)
  const isCard = isWrapped && 'name' in file
  const list = isWrapped ? root.at('workflows') : root
  const entries = Array.isArray(list.value) ? list.items() : [root]
  if (entries.length === 0) list.fail('This list has no workflow in it.')
  const card = isCard ? cardIn(root) : undefined
  if (isWrapped && !isCard) root.keys('workflows')
  return entries.map((entry, index) => ({
    id: isObject(entry.value) && entry.value.id ? toText(entry.value.id).trim() : `workflow ${index + 1}`,
    entry: entry.apart(),
    read: (template) => templateIn(template, card, surroundings),
  }))
}
