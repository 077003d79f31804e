import { compile } from '../../expr/expression.ts'
import { writtenButtons } from '../../forms/buttons.ts'
import { isSame, type JsonObject } from '../../value.ts'
import { type CanvasLink, type Model, textOf, withMembers } from '../canvas/model.ts'
import { onlyRelays } from './carrying.ts'
import type { Edit } from './edits.ts'
import { onwardFrom } from './insertion.ts'

// Taking steps out of a workflow, and joining what came before them to what came after.

export interface Removal {
  edits: Edit[]
  /** The steps that are now reached without the answer that they waited for. */
  unasked: string[]
  /** The steps that have lost a link which could not be led through with its meaning. */
  unjoined: string[]
}

/** A link from a step that stays, as far as it has been led through those that go. */
interface Way {
  link: CanvasLink
  entry: JsonObject
  /** No other link has met it, and it has not forked, so what was known at its end is known at its start. */
  isAlone: boolean
  /** The steps on it only passed the output on. */
  hasSameOutput: boolean
  isUnasked?: boolean
}

const hasTest = ({ when, if: question, loop }: JsonObject): boolean => Boolean(when || question || loop)
const isGuarded = (entry: JsonObject): boolean => Boolean(entry.when || entry.if || entry.default || entry.error)
const meaningOf = ({ label: _, ...entry }: JsonObject): JsonObject => entry

class Joining {
  readonly #model: Model
  readonly #gone: ReadonlySet<string>
  readonly #from: Map<string, CanvasLink[]>
  readonly #to: Map<string, CanvasLink[]>
  /** The links out of deleted steps that a way could not follow. */
  readonly lost = new Set<CanvasLink>()
  readonly followed = new Set<CanvasLink>()

  constructor(model: Model, links: CanvasLink[], gone: ReadonlySet<string>) {
    this.#model = model
    this.#gone = gone
    this.#from = Map.groupBy(links, ({ from }) => from)
    this.#to = Map.groupBy(links, ({ to }) => to)
  }

  #gateway(key: string): string | undefined {
    return this.#model.byKey.get(key)?.definition?.gateway
  }

  /** Whether a condition would give the same verdict at the start of the way. */
  #canMove({ when, if: question }: JsonObject, hasSameOutput: boolean): boolean {
    if (!when) return !question || hasSameOutput
    // After a task it would mean going on whatever the answer.
    if (when === 'true') return false
    try {
      return compile(textOf(when)).reads.every(({ path: [name, id] }) => {
        if (name === 'steps') return id !== undefined && !this.#gone.has(String(id))
        return name === 'output' ? hasSameOutput : name !== 'incoming' && name !== 'round'
      })
    } catch {
      return false
    }
  }

  /** Whether the way's first step can decide between these links as the deleted one did. */
  #canDecide({ link, entry, isAlone, hasSameOutput }: Way, outs: CanvasLink[]): boolean {
    const rivals = this.#from.get(link.from)?.filter((other) => other !== link && !other.entry.error) ?? []
    const takesOne = this.#gateway(textOf(entry.to)) === 'first'
    const tests = outs.filter((out) => hasTest(out.entry))
    const needsPlain = takesOne || outs.some((out) => out.entry.default || out.entry.if || out.entry.loop)
    if (!isAlone || ['first', 'all'].includes(this.#gateway(link.from) ?? '')) return false
    if (entry.if || entry.default || entry.error || entry.loop || (needsPlain && entry.when)) return false
    if (rivals.some((other) => other.entry.default || (needsPlain && hasTest(other.entry)))) return false
    if (takesOne && (tests.length > 1 || outs.length - tests.length > 1)) return false
    return tests.every((out) => this.#canMove(out.entry, hasSameOutput))
  }

  /** With the question gone, the link of its main button is the way on. */
  #isApproval({ from, entry }: CanvasLink): boolean {
    const step = this.#model.byKey.get(from)
    return (
      step?.definition?.output === 'answer' && !entry.loop && entry.when === writtenButtons(step.entry.form)[0]?.when
    )
  }

  #onward(before: Way): Way[] {
    const { entry } = before
    const key = textOf(entry.to)
    const step = this.#model.byKey.get(key)?.entry ?? {}
    const outs =
      this.#from.get(key)?.filter((out) => !out.entry.error && !(out.entry.loop && this.#gone.has(out.to))) ?? []
    const ins = this.#to.get(key)?.filter((each) => !each.entry.loop) ?? []
    const way = {
      ...before,
      isAlone: before.isAlone && ins.length === 1,
      hasSameOutput: before.hasSameOutput && onlyRelays(this.#model.byKey.get(key)?.definition, step) && !entry.carries,
    }
    const takesOne = this.#gateway(key) === 'first' && outs.length > 1
    const decides = (takesOne || outs.some((out) => isGuarded(out.entry))) && this.#canDecide(way, outs)
    const hasApproval = outs.some((out) => this.#isApproval(out))

    return outs.flatMap((out): Way[] => {
      const { from: _, to, label, when, if: question, default: otherwise, ...rest } = out.entry
      const next = { ...way, isAlone: way.isAlone && outs.length === 1, entry: { ...rest, ...entry, to: out.to } }
      const isLastResort = otherwise || (takesOne && !hasTest(out.entry))
      const isConditional = Boolean(when || question || isLastResort)
      const isApproval = !decides && hasApproval && this.#isApproval(out)
      const cannotLoop = out.entry.loop && (entry.default || entry.error || entry.loop || !way.isAlone)
      const goesOn = !cannotLoop && (!isConditional || decides || isApproval || (when === 'true' && !takesOne))
      this[goesOn ? 'followed' : 'lost'].add(out)
      if (!goesOn) return []
      if (!decides) return [{ ...next, isUnasked: way.isUnasked || isApproval }]
      const condition: JsonObject = {
        ...(when && { when: entry.when ? `(${entry.when}) && (${when})` : when }),
        ...(question && { if: question }),
        ...(isLastResort && { default: true }),
        ...(isConditional && label !== undefined && { label }),
      }
      return [{ ...next, entry: { ...next.entry, ...condition } }]
    })
  }

  /** Where a link into a deleted step comes out. */
  endsOf(link: CanvasLink): Way[] {
    const ways = new Map<string, Way>([['', { link, entry: link.entry, isAlone: true, hasSameOutput: true }]])
    for (const way of ways.values()) {
      if (!this.#gone.has(textOf(way.entry.to))) continue
      for (const next of this.#onward(way)) {
        const meaning = JSON.stringify(meaningOf(next.entry))
        if (!ways.has(meaning)) ways.set(meaning, next)
      }
    }
    return [...ways.values()].filter(({ entry }) => !this.#gone.has(textOf(entry.to)))
  }
}

/**
 * The keys are those of steps and links. A link to or from a deleted step is led through it, chosen or not. A group
 * takes its members with it.
 */
export function removalOf(model: Model, keys: ReadonlySet<string>): Removal {
  const all = withMembers(model, keys)
  const steps = model.steps.filter(({ key }) => all.has(key))
  const gone = new Set(steps.map(({ key }) => key))
  const touches = ({ from, to }: CanvasLink): boolean => gone.has(from) || gone.has(to)
  const links = model.links.filter((link) => touches(link) || !keys.has(link.key))
  const joining = new Joining(model, links, gone)
  const staying = links.filter((link) => !touches(link))
  const entries = Map.groupBy(staying, ({ from }) => from)

  const found: Way[] = []
  const unjoined = new Set<string>()
  for (const link of links.filter(({ from, to }) => !gone.has(from) && gone.has(to))) {
    const ends = joining.endsOf(link)
    // One way takes a single link, so a second with the same condition would never be taken.
    const isTooMany = ends.length > 1 && model.byKey.get(link.from)?.definition?.gateway === 'first'
    for (const way of ends) {
      const [from, to] = [link.from, textOf(way.entry.to)]
      const siblings = entries.get(from) ?? []
      const isOneWay = model.byKey.get(from)?.definition?.gateway === 'first'
      const isThere = siblings.some(
        ({ entry }) =>
          isSame(meaningOf(entry), meaningOf(way.entry)) ||
          (entry.to === to && !isGuarded(entry) && !entry.loop && !way.entry.loop && !isOneWay),
      )
      if (isThere || from === to) continue
      if (isTooMany) unjoined.add(to)
      else {
        found.push(way)
        entries.set(from, [...siblings, { ...link, to, entry: way.entry }])
      }
    }
  }

  // A loop needs its way round.
  const joined = { ...model, links: [...entries.values()].flat() }
  const joins = found.filter(({ link, entry }) => !entry.loop || onwardFrom(joined, textOf(entry.to)).has(link.from))

  // What lies behind a link that was lost has lost it too, if no way came there otherwise.
  const cut = new Set(
    links.filter((link) => gone.has(link.from) && !joining.followed.has(link) && isGuarded(link.entry)),
  )
  const onward = Map.groupBy(links, ({ from }) => from)
  for (const link of joining.lost) cut.add(link)
  for (const { to } of cut) {
    if (!gone.has(to)) unjoined.add(to)
    else for (const next of onward.get(to) ?? []) cut.add(next)
  }

  // The first way of each link takes that link's line, and so its turn among its step's links.
  const ways = Map.groupBy(joins, ({ link }) => link)
  const edits = [...ways].flatMap(([{ index, entry: before }, [first, ...others]]): Edit[] => [
    ...Object.entries(first?.entry ?? {}).flatMap(([key, value]): Edit[] =>
      isSame(before[key], value) ? [] : [{ type: 'set', path: ['edges', index, key], value }],
    ),
    ...others.map(
      ({ entry }): Edit => ({ type: 'add', list: 'edges', entry: { from: before.from ?? null, to: null, ...entry } }),
    ),
  ])
  const stays = new Set([...staying, ...ways.keys()])
  edits.push(
    {
      type: 'remove',
      list: 'edges',
      indexes: model.links.filter((link) => !stays.has(link)).map(({ index }) => index),
    },
    { type: 'remove', list: 'nodes', indexes: steps.map(({ index }) => index) },
  )
  const unasked = joins.filter(({ isUnasked }) => isUnasked).map(({ entry }) => textOf(entry.to))
  return { edits, unasked: [...new Set(unasked)], unjoined: [...unjoined] }
}
