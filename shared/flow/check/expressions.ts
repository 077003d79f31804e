import { UNFILLED } from '../../conditions/condition.ts'
import { messageOf } from '../../errors.ts'
import { environment } from '../../expr/environment.ts'
import { compile, type Expression } from '../../expr/expression.ts'
import { MACROS } from '../../expr/macros.ts'
import { patternFault } from '../../expr/patterns.ts'
import { type Read, spell } from '../../expr/reads.ts'
import { hasTemplate, loneExpression, parseTemplate, textsIn } from '../../expr/template.ts'
import type { Complain, Evaluation } from '../../schema/setting.ts'
import { type Shape, STRING, UNKNOWN } from '../../schema/shape.ts'
import { mentionsIn, missingSecret, reservedSecret, secretVariable } from '../../secrets.ts'
import { isObject, type Json, type KeyPath, own } from '../../value.ts'
import { nearMiss, suggestion } from '../../wording.ts'
import { type GraphStep, groupHiding, withGroups } from '../graph/graph.ts'
import { namesAt, type Place, shapeReaching } from '../shapes/shapes.ts'
import { doubtsAbout } from './doubts.ts'
import { linkUp, MEND_SYNTAX, nearestField, nearestFunction, nearestRead, readInstead } from './expression-fixes.ts'
import { addTo, type Mend, setTo } from './fixes.ts'

export interface Site extends Place {
  /** In a group's `result`, which reads its members too. */
  inResult?: boolean
  /** Set where doubts about shapes are told. Takes a path from the setting. */
  warnOfShape?: Complain
  /** Set where secrets are filled in, for the warning about one that is not set. */
  warnOfSecret?: Complain
  /** Parts of the file that have a problem of their own, and so should cause no second one. */
  unread: { steps: ReadonlySet<string>; inputs: boolean }
}

const FUNCTIONS = [...new Set(Array.from(environment.funcs, ({ name }) => name)), ...MACROS].filter((name) =>
  /^[a-z]/.test(name),
)

const FOR_AN_ITEM =
  'in the settings of a step with for_each, or in a group with it. To do several things for each item, put the steps in one'
const ONLY_WHERE: Record<string, string> = {
  item: FOR_AN_ITEM,
  index: FOR_AN_ITEM,
  parent_item: 'in a repeated step or group that is inside another',
  output: 'in a link’s condition. A step reads its own input as "incoming"',
  incoming: 'in a step or its links',
  round: 'inside a loop',
}

export function mayRead({ graph, node, inLink, inResult }: Site, other: GraphStep): boolean {
  if (!node) return !other.group
  return graph.mayRead(node, other) || Boolean(inLink ? other === node : inResult && other.group === node)
}

/** Why an expression cannot be worked out where it stands. */
interface Fault {
  kind: 'fault'
  message: string
  mend?: Mend
}

const faultWith = (message: string, mend?: Mend): Fault => ({ kind: 'fault', message, mend })

function stepFault(id: string, site: Site): Fault | undefined {
  const { graph, node, inResult, unread } = site
  const other = graph.byId.get(id)
  if (!other) {
    const ids = [...graph.byId.keys()]
    const hyphenated = ids.find((known) => known.startsWith(`${id}-`))
    if (unread.steps.has(id)) return undefined
    return hyphenated
      ? faultWith(
          `Write steps["${hyphenated}"], since a hyphen means minus.`,
          nearestRead(['steps', hyphenated], [hyphenated]),
        )
      : faultWith(`There is no step "${id}".${suggestion(id, ids)}`, nearestRead(['steps', id], ids))
  }
  if (unread.steps.size > 0 || graph.misplaced.size > 0 || mayRead(site, other)) return undefined
  const hiding = groupHiding(other, inResult ? node?.members?.steps[0] : node)?.step.id
  if (!node || hiding)
    return faultWith(
      `"${id}" is inside the group "${hiding}", and nothing outside can read it. Give what is needed in that group’s "result", or move the step.`,
    )
  if (other !== node && withGroups(node).includes(other))
    return faultWith(`"${id}" has no result until its steps have run. They read "item", or their input as "incoming".`)
  if (other === node)
    return faultWith(
      'A step cannot read its own result. Its input is "incoming".',
      readInstead(['steps', id], ['incoming']),
    )
  return faultWith(
    `"${id}" does not lead to "${node.step.id}", so it may not have run. Link them, or read another step.`,
    linkUp(graph, other, node),
  )
}

function nameFault(name: string, names: string[], site: Site): Fault {
  if (own(ONLY_WHERE, name)) {
    const mend = name === 'output' && names.includes('incoming') ? readInstead([name], ['incoming']) : undefined
    return faultWith(`"${name}" can be read only ${ONLY_WHERE[name]}.`, mend)
  }
  if (site.graph.byId.has(name))
    return faultWith(`Write ${spell(['steps', name])} to read that step.`, readInstead([name], ['steps', name]))
  const field = ['item', name]
  const isField = names.includes('item') && !['absent', 'unknown'].includes(shapeReaching(site, field).kind)
  if (site.inOwnList || isField)
    return faultWith(
      `There is nothing called "${name}". For the item’s field write ${spell(field)}. Text needs quotes around it.`,
      isField ? readInstead([name], field) : undefined,
    )
  const meant = nearMiss(name, names)
  return faultWith(
    `There is nothing called "${name}". Text needs quotes around it.${suggestion(name, names)}`,
    meant === undefined ? undefined : readInstead([name], [meant]),
  )
}

function shapeOrFault({ path, tested }: Read, site: Site): Shape | Fault {
  const name = String(path[0])
  if (name === UNFILLED) return faultWith('A row of the condition has no value yet. Fill it in, or remove the row.')
  const names = namesAt(site)
  if (!names.includes(name)) return nameFault(name, names, site)
  const isStep = name === 'steps' && path.length > 1
  const fault = isStep && stepFault(String(path[1]), site)
  if (fault) return fault
  const read = path.slice(0, tested ? -1 : undefined)
  if ((name === 'inputs' && site.unread.inputs) || (name === 'steps' && read.length === 1)) return UNKNOWN
  const shape = shapeReaching(site, read)
  if (shape.kind !== 'absent') return shape
  if (shape.isInferred) return UNKNOWN
  const [holder, key] = [path.slice(0, shape.depth), path[shape.depth] ?? '']
  const declare = spell(holder) === 'inputs' ? addTo(holder, [{ name: `${key}` }], `Add the input “${key}”`) : undefined
  return faultWith(
    `${spell(holder)} has no "${key}".${shape.hint}`,
    nearestField([...holder, key], shapeReaching(site, holder)) ?? declare,
  )
}

/** The shape of what a path reads, or why it cannot be read. */
export function resolve(read: Read, site: Site): Shape | string {
  const found = shapeOrFault(read, site)
  return found.kind === 'fault' ? found.message : found
}

function faultOf({ reads, functions, patterns }: Expression, site: Site): Fault | undefined {
  const unknown = [...functions].find((name) => /^[a-z]/i.test(name) && !FUNCTIONS.includes(name))
  if (unknown)
    return faultWith(
      `There is no function "${unknown}".${suggestion(unknown, FUNCTIONS)}`,
      nearestFunction(unknown, FUNCTIONS),
    )
  const badPattern = patterns.map(patternFault).find(Boolean)
  if (badPattern) return faultWith(badPattern)
  return reads
    .values()
    .map((read) => shapeOrFault(read, site))
    .find((found) => found.kind === 'fault')
}

function checkSecrets(
  text: string,
  path: KeyPath,
  { info: { secrets }, warnOfSecret }: Site,
  complain: Complain,
): void {
  for (const key of new Set(mentionsIn(text, path).map((mention) => mention.key))) {
    if (!warnOfSecret)
      complain(path, 'A secret is not filled in here, since it would be stored and shown with the run.')
    else if (secrets.reserved.includes(secretVariable(key))) complain(path, reservedSecret(key))
    else if (!secrets.set.includes(secretVariable(key)))
      warnOfSecret(path, missingSecret(key), { code: 'secret_not_set', details: { name: key } })
  }
}

const BARE_PATH = /^(?:item|parent_item|incoming|steps|inputs|state)(?:\.[a-z_]\w*)+$/i

/** A text that is nothing but the path of a value which is there to be read. */
function lacksBraces(text: string, site: Site): boolean {
  if (!BARE_PATH.test(text)) return false
  const path = text.split('.')
  return typeof resolve({ path, tested: false }, site) !== 'string' && shapeReaching(site, path).kind !== 'absent'
}

/** Checks each expression in a setting's value, and gives those that parse. */
export function checkExpressions(value: Json, evaluation: Evaluation, site: Site, complain: Complain): Expression[] {
  function parse(path: KeyPath, text: string): Expression[] {
    try {
      if (evaluation === 'expression') return [compile(text)]
      const parts = parseTemplate(text)
      for (const part of parts) if (typeof part === 'string') checkSecrets(part, path, site, complain)
      return parts.filter((part) => typeof part !== 'string')
    } catch (error) {
      complain(path, messageOf(error), MEND_SYNTAX)
      return []
    }
  }

  return [...textsIn(value)].flatMap(([path, text]) => {
    const expressions = parse(path, text)
    if (evaluation === 'typed' && lacksBraces(text, site))
      site.warnOfShape?.(
        path,
        `This gives the very words "${text}". For their value, write {{ ${text} }}.`,
        setTo(`{{ ${text} }}`, 'Use their value'),
      )
    const told = new Set<string>()
    for (const expression of new Set(expressions)) {
      const fault = faultOf(expression, site)
      for (const { message, mend } of fault === undefined && site.warnOfShape ? doubtsAbout(expression, site) : []) {
        if (!told.has(message)) site.warnOfShape?.(path, message, mend)
        told.add(message)
      }
      if (fault === undefined || told.has(fault.message)) continue
      told.add(fault.message)
      complain(path, fault.message, fault.mend)
    }
    return expressions
  })
}

/** What a value with templates will be, as far as its outermost kind or its one plain path tells. */
export function shapeOfTemplate(value: Json, site: Site): Shape {
  if (Array.isArray(value)) return { kind: 'list', item: UNKNOWN }
  if (isObject(value)) return { kind: 'record', fields: {}, others: UNKNOWN }
  if (typeof value !== 'string' || !hasTemplate(value)) return { kind: 'literal', value }
  try {
    const lone = loneExpression(parseTemplate(value))
    if (!lone) return STRING
    const shape = lone.path ? resolve({ path: lone.path, tested: false }, site) : UNKNOWN
    return typeof shape === 'string' ? UNKNOWN : shape
  } catch {
    // checkExpressions has reported it.
    return UNKNOWN
  }
}
