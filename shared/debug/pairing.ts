import { isPlain, type Step } from '../flow/file/workflow.ts'
import type { GraphLink } from '../flow/graph/graph.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { isObject, type Json } from '../value.ts'

// Which step of one version of a workflow is which step of another.

export interface Named {
  id: string
  type?: string
}

/**
 * Each id of today, with the id that its step had then. A step that has gone was renamed to the first new one of its
 * type that passes a test of likeness. The tests are tried in turn.
 */
export function pairSteps<Then extends Named, Now extends Named>(
  then: readonly Then[],
  now: readonly Now[],
  ...tests: ((then: Then, now: Now) => boolean)[]
): Map<string, string> {
  const [idsThen, idsNow] = [new Set(then.map(({ id }) => id)), new Set(now.map(({ id }) => id))]
  const pairs = new Map(Array.from(idsNow.intersection(idsThen), (id) => [id, id]))
  let gone = then.filter(({ id }) => !idsNow.has(id))
  const added = now.filter(({ id }) => !idsThen.has(id))
  for (const isLike of tests) {
    gone = gone.filter((old) => {
      const heir = added.find((step) => step.type === old.type && !pairs.has(step.id) && isLike(old, step))
      if (heir) pairs.set(heir.id, old.id)
      return !heir
    })
  }
  return pairs
}

export type Renaming = (id: string) => string

const MENTION = /\bsteps\s*(?:\.\s*(\w+)|\[\s*\\?["']([\w-]+)\\?["']\s*\])|\\?["']([\w-]+)\\?["'](?=\s+in\s+steps\b)/g

/** The same for values that differ only in the order of their keys, and in the names that `rename` evens out. */
export function signatureOf(value: unknown, rename: Renaming): string {
  const inOrder = (_: string, part: Json): Json =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part
  return JSON.stringify(value, inOrder).replace(
    MENTION,
    (_, dotted, bracketed, tested) => `steps:${rename(dotted ?? bracketed ?? tested)}`,
  )
}

/** All of a step that bears on what it gives. Its tries, limits and pace do not. */
export function stepSignature(step: Step, rename: Renaming): string {
  const { type, settings, input, skip_if, for_each, keep_going = false } = step
  return signatureOf({ type, settings, input, skip_if, for_each, keep_going }, rename)
}

export function conditionSignature(
  { link: { label: _, from, to, ...condition } }: GraphLink,
  rename: Renaming,
): string {
  return signatureOf([rename(from), rename(to), condition], rename)
}

/** All that decides whether a link is taken, which may be its step's other links too. */
export function linkSignature(graphLink: GraphLink, rename: Renaming): string {
  const { from, link } = graphLink
  const takesOne = stepDefinitions[from.step.type].gateway === 'first'
  const rivals = from.outgoing.filter((other) =>
    takesOne ? true : link.default ? !isPlain(other.link) : other.link.loop !== undefined,
  )
  return [graphLink, ...rivals].map((each) => conditionSignature(each, rename)).join()
}

/** Pairs the steps that do the same first, and then whatever is left of a type. */
export function pairVersions(then: readonly Step[], now: readonly Step[]): Map<string, string> {
  const signatures = new Map<Step, string>()
  const nameless = (step: Step): string => {
    if (!signatures.has(step))
      signatures.set(
        step,
        stepSignature(step, () => ''),
      )
    return signatures.get(step) ?? ''
  }
  return pairSteps(
    then,
    now,
    (old, step) => nameless(old) === nameless(step),
    () => true,
  )
}
