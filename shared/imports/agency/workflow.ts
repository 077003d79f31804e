import { spell } from '../../expr/reads.ts'
import { MATH_MODULE, MATH_SIGNATURES } from '../../functions/math.ts'
import { tidyPath } from '../../permissions/effects.ts'
import { type Field, shapeOfFields } from '../../schema/fields.ts'
import { NUMBER, type Shape, STRING, shapeAt, UNKNOWN } from '../../schema/shape.ts'
import { isObject, type Json, type JsonObject, own } from '../../value.ts'
import { excerpt } from '../../wording.ts'
import { Draft, defined, modelOf, type Surroundings, titleFrom } from '../draft.ts'
import { celLiteral, celMap, filledIn, keysIn, literalText, stepNamed } from '../expressions.ts'
import { type Entry, Named } from '../source.ts'
import { inputsIn, shapeIn } from './types.ts'

/** What a `$ref` can begin with. `whole` reads all of it, and `base` is what a further path goes on from. */
type Readable = { whole: string; base: string; shape: Shape }
type Limits = { maxTime?: number; maxCost?: number }

const EFFECTS = { FileRead: 'read', 'std::read': 'read', FileWrite: 'write', 'std::write': 'write' }
const UNITS = Object.entries({ h: 3_600_000, m: 60_000, s: 1000, ms: 1 })
const TEN_YEARS_MS = 10 * 365 * 86_400_000

function isReference({ value }: Entry): boolean {
  return isObject(value) && '$ref' in value
}

function effectsIn(raises: Entry): string[] | undefined {
  if (!raises.given || raises.items().some((name) => name.word() === '*')) return undefined
  const effects = raises.items().flatMap((name) => {
    const effect = own(EFFECTS, name.word())
    if (!effect) name.warn(`Stepwell has no effect like "${excerpt(name.word())}", so it is not among those allowed.`)
    return effect ?? []
  })
  return [...new Set(effects)]
}

function limitsIn(entry: Entry, workflow: Limits = {}): Limits {
  const limits: Limits = {}
  for (const [key, limit] of Object.entries(entry.keys('maxTime', 'maxCost')) as [keyof Limits, Entry][]) {
    if (!limit.given) continue
    const value = limit.number('a positive number', (given) => given > 0)
    if (value > (workflow[key] ?? value))
      limit.fail(`A step’s ${key} cannot exceed the workflow’s, which is ${workflow[key]}.`)
    limits[key] = value
  }
  return limits
}

function written({ maxTime, maxCost }: Limits): JsonObject | undefined {
  if (maxTime === undefined && maxCost === undefined) return undefined
  const ms = Math.min(Math.ceil(maxTime ?? 0), TEN_YEARS_MS)
  const [unit, size = 1] = UNITS.find(([, length]) => ms % length === 0) ?? []
  return defined({ time: maxTime && `${ms / size}${unit}`, cost: maxCost })
}

/** The TypeScript file that stands in for an Agency module. */
function fileFor(module: Entry): string {
  const path = tidyPath(module.name().replaceAll('::', '/'))
  if (/^(\/|\.\.(\/|$)|[a-z]:|$)/i.test(path)) module.fail('A module has to lie inside the project’s folder.')
  return /\.[jt]s$/.test(path) ? path : `${path.replace(/\.agency$/, '')}.ts`
}

class AgencyReader {
  readonly #draft: Draft
  readonly #surroundings: Surroundings
  readonly #inputs: Readable
  readonly #limits: Limits
  readonly #names: string[]
  readonly #steps = new Named<Readable>()
  readonly #functionsToWrite = new Set<string>()
  /** The step being read, for messages. */
  #reader = ''

  constructor(draft: Draft, surroundings: Surroundings, inputs: Field[], limits: Limits, names: string[]) {
    this.#draft = draft
    this.#surroundings = surroundings
    this.#inputs = { whole: 'inputs', base: 'inputs', shape: shapeOfFields(inputs) }
    this.#limits = limits
    this.#names = names
  }

  #reference(entry: Entry): string {
    const { $ref } = entry.keys('$ref')
    const [root, ...path] = keysIn($ref.word(), $ref)
    if (root !== 'inputs' && (root !== 'steps' || path.length === 0))
      $ref.fail('A reference begins with "inputs." or "steps.", and goes on with a name.')
    const { whole, base, shape } =
      root === 'inputs' ? this.#inputs : this.#steps.earlier(String(path.shift()), this.#reader, $ref, this.#names)
    const found = shapeAt(shape, path)
    if (found.kind === 'absent')
      $ref.fail(`"${excerpt($ref.word())}" leads nowhere: there is no "${path[found.depth]}" in it.${found.hint}`)
    return path.length === 0 ? whole : spell([base, ...path])
  }

  /** A value with its references as templates. */
  #value(entry: Entry): Json {
    const { value = null } = entry
    if (isReference(entry)) return filledIn(this.#reference(entry))
    if (Array.isArray(value)) return entry.items().map((item) => this.#value(item))
    if (isObject(value)) return Object.fromEntries(entry.pairs().map(([key, item]) => [key, this.#value(item)]))
    return typeof value === 'string' ? literalText(value) : value
  }

  #expression(entry: Entry): string {
    const { value = null } = entry
    if (isReference(entry)) return this.#reference(entry)
    if (Array.isArray(value))
      return `[${entry
        .items()
        .map((item) => this.#expression(item))
        .join(', ')}]`
    return isObject(value)
      ? celMap(entry.pairs().map(([key, item]) => [key, this.#expression(item)]))
      : celLiteral(value)
  }

  #labelled(entry: Entry, index: number): string {
    const { value = null } = entry
    const label = isReference(entry) ? entry.at('$ref').word() : `Context ${index + 1}`
    const json = JSON.stringify(value)
    const text = json.includes('"$ref":')
      ? filledIn(this.#expression(entry))
      : literalText(typeof value === 'string' ? value : json)
    return `${label}:\n${text}`
  }

  #limitsOf(entry: Entry): JsonObject | undefined {
    const limits = limitsIn(entry, this.#limits)
    if (limits.maxTime && !this.#limits.maxTime)
      entry.warn('Agency refuses a step’s maxTime where the workflow has none. Here it holds by itself.')
    return written(limits)
  }

  #tool(entry: Entry, id: string): Readable {
    const { module, tool, args, limits } = entry.keys('id', 'kind', 'module', 'tool', 'args', 'limits')
    if (isReference(args)) args.fail('Name each argument here. A reference can stand for an argument’s value.')
    const given = Object.fromEntries(args.pairs().map(([name, value]) => [name, this.#value(value)]))
    const isBuiltIn = module.word() === MATH_MODULE && MATH_SIGNATURES.some(({ name }) => name === tool.word())
    const file = isBuiltIn ? MATH_MODULE : fileFor(module)
    const toWrite = `\`export function ${excerpt(tool.word())}(${excerpt(Object.keys(given).join(', '), 200)})\` in ${excerpt(file, 200)}`
    if (!isBuiltIn && !this.#functionsToWrite.has(toWrite)) {
      this.#functionsToWrite.add(toWrite)
      module.warn(`Agency code does not run here. The workflow needs ${toWrite}.`)
    }
    const settings = { module: file, function: tool.name(), arguments: args.given && given }
    this.#draft.add(id, 'function', { ...settings, limits: this.#limitsOf(limits) })
    const base = `${stepNamed(id)}.data`
    return isBuiltIn
      ? { whole: base, base, shape: NUMBER }
      : { whole: `resultOf(${stepNamed(id)})`, base, shape: UNKNOWN }
  }

  #llm(entry: Entry, id: string): Readable {
    const keys = entry.keys('id', 'kind', 'prompt', 'context', 'output', 'model', 'provider', 'limits')
    const shape = keys.output.given ? shapeIn(keys.output) : STRING
    const context = keys.context.items().map((item, index) => this.#labelled(item, index))
    this.#draft.add(id, 'agent', {
      instructions: [literalText(keys.prompt.text()), ...context].join('\n\n'),
      input: '',
      tools: [],
      output: shape.kind === 'string' ? undefined : keys.output.word(),
      model: modelOf(keys.provider, keys.model, this.#surroundings),
      limits: this.#limitsOf(keys.limits),
    })
    const base = `${stepNamed(id)}.${shape.kind === 'string' ? 'text' : 'data'}`
    return { whole: base, base, shape }
  }

  /** Chains the steps, and gives the workflow's `result`. */
  read(steps: Entry[], result: Entry): Json | undefined {
    let last: { id: string; value: Readable; kind: string } | undefined
    for (const step of steps) {
      this.#reader = step.at('id').word()
      const [id, kind] = [this.#draft.newId(this.#reader), step.at('kind').choice('tool', 'llm')]
      const value = kind === 'tool' ? this.#tool(step, id) : this.#llm(step, id)
      this.#steps.add(step.at('id'), value)
      if (last) this.#draft.link(last.id, id)
      last = { id, value, kind }
    }
    this.#reader = 'result'
    if (result.value === null) return filledIn('null')
    if (result.value !== undefined) return this.#value(result)
    // The text of a typed answer is the reply as it came, which may have a code fence around it.
    return last?.kind === 'llm' && last.value.shape.kind !== 'string' ? filledIn(last.value.whole) : undefined
  }
}

export function agencyWorkflow(file: Entry, surroundings: Surroundings): Draft {
  const saved = isObject(file.at('workflow').value) ? file.keys('workflow', 'meta') : undefined
  const workflow = saved?.workflow ?? file
  const keys = workflow.keys('format', 'name', 'description', 'inputs', 'steps', 'result', 'raises', 'limits')
  keys.format.number('1, the only format that Stepwell knows', (format) => format === 1)
  const draft = new Draft(keys.name.word())
  const [inputs, limits, steps] = [inputsIn(keys.inputs), limitsIn(keys.limits), keys.steps.steps()]
  const names = steps.map((step) => step.at('id').word())
  draft.top = {
    title: titleFrom(draft.id),
    description: keys.description.given?.text(),
    inputs: inputs.length > 0 ? inputs : undefined,
    effects: effectsIn(keys.raises),
    limits: written(limits),
    result: new AgencyReader(draft, surroundings, inputs, limits, names).read(steps, keys.result),
  }
  // The rest of `meta` is the schema of the inputs, which `inputs` says again.
  const facts = saved?.meta.pairs().filter(([, { value }]) => typeof value !== 'object') ?? []
  draft.about = Object.fromEntries(facts.map(([key, { value }]) => [titleFrom(key), String(value)]))
  return draft
}
