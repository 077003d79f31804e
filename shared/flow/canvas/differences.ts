import { pairSteps, type Renaming, signatureOf } from '../../debug/pairing.ts'
import type { Settings } from '../../schema/setting.ts'
import { isSame, type Json, type JsonObject, own } from '../../value.ts'
import { excerpt } from '../../wording.ts'
import { LINK_KEYS, WORKFLOW_KEYS } from '../file/keys.ts'
import { settingsOfStep } from '../file/settings-of.ts'
import { type CanvasStep, clearOf, linkKeys, type Model, membersOf, modelOf, textOf } from './model.ts'

// How one version of a workflow differs from another, as the canvas shows it. Where a card stands is no difference.

export interface Difference {
  /** Of its step, link or note in the drawing. */
  key: string
  part: 'workflow' | 'step' | 'link' | 'note'
  kind: 'added' | 'removed' | 'changed'
  title: string
  settings: { label: string; before: Json | undefined; after: Json | undefined }[]
}

export interface Comparison {
  differences: Difference[]
  /** The later version, with the steps and links that it has lost put back in. */
  drawing: JsonObject
}

const LOOKS = ['position', 'folded']

/** Each key of the earlier version, with the one that its step has in the later. */
function successors(before: Model, after: Model): Map<string, string> {
  const named = ({ key, entry }: CanvasStep): { id: string; type: string; entry: JsonObject } => ({
    id: key,
    type: textOf(entry.type),
    entry,
  })
  const work = ({ id: _, position: __, parent: ___, ...rest }: JsonObject): string => signatureOf(rest, () => '')
  const pairs = pairSteps(
    before.steps.map(named),
    after.steps.map(named),
    (old, step) => work(old.entry) === work(step.entry),
    (old, step) => old.entry.position !== undefined && isSame(old.entry.position, step.entry.position),
  )
  return new Map(Array.from(pairs, ([now, then]) => [then, now]))
}

export function compareVersions(earlier: JsonObject, later: JsonObject): Comparison {
  const [before, after] = [modelOf(earlier), modelOf(later)]
  const pairs = successors(before, after)
  const keyNow: Renaming = (key) => pairs.get(key) ?? key
  const differences: Difference[] = []

  /** A setting that only follows a step's new id has not changed. */
  function compare(
    about: Omit<Difference, 'kind' | 'settings'>,
    known: () => Settings,
    sides: (JsonObject | undefined)[],
    except: string[],
  ): void {
    const [old, now] = sides
    if (old === now) return
    const settings = Object.keys({ ...old, ...now }).flatMap((key) => {
      const [was, is] = [old?.[key], now?.[key]]
      if (except.includes(key) || isSame(was, is)) return []
      const isFollowing =
        key === 'parent'
          ? keyNow(textOf(was)) === is
          : signatureOf(was ?? null, keyNow) === signatureOf(is ?? null, (id) => id)
      return isFollowing ? [] : { label: own(known(), key)?.label ?? key, before: was, after: is }
    })
    const kind = old ? (now ? 'changed' : 'removed') : 'added'
    if (kind !== 'changed' || settings.length > 0) differences.push({ ...about, kind, settings })
  }

  const whole = { key: '', part: 'workflow', title: 'The workflow' } as const
  compare(whole, () => WORKFLOW_KEYS, [earlier, later], ['nodes', 'edges', 'notes'])

  const predecessors = new Map(Array.from(pairs, ([then, now]) => [now, before.byKey.get(then)?.entry]))
  const lost = before.steps.filter(({ key }) => !pairs.has(key))
  for (const [steps, isLost] of [
    [after.steps, false],
    [lost, true],
  ] as const) {
    for (const { key, title, entry } of steps) {
      const sides = isLost ? [entry, undefined] : [predecessors.get(key), entry]
      const except = sides.includes(undefined) ? [...LOOKS, 'id', 'type', 'title'] : LOOKS
      compare({ key, part: 'step', title }, () => settingsOfStep(entry), sides, except)
    }
  }

  const titleOf = (key: string): string => (after.byKey.get(key) ?? before.byKey.get(key))?.title ?? key
  const oldLinks = Map.groupBy(before.links, ({ from, to }) => `${keyNow(from)}→${keyNow(to)}`)
  const keyOf = linkKeys()
  function compareLink(from: string, to: string, sides: (JsonObject | undefined)[]): void {
    const about = { key: keyOf(from, to).key, part: 'link', title: `${titleOf(from)} → ${titleOf(to)}` } as const
    compare(about, () => LINK_KEYS, sides, ['from', 'to'])
  }
  // Of several links between two steps, those that are the same are paired first.
  const twins = after.links.map(({ from, to, entry }) => {
    const old = oldLinks.get(`${from}→${to}`) ?? []
    const at = old.findIndex((link) => isSame(link.entry, entry))
    return at < 0 ? undefined : old.splice(at, 1)[0]
  })
  for (const [at, { from, to, entry }] of after.links.entries())
    compareLink(from, to, [(twins[at] ?? oldLinks.get(`${from}→${to}`)?.shift())?.entry, entry])
  const lostLinks = [...oldLinks.values()]
    .flat()
    .map(({ from, to, entry }) => ({ ...entry, from: keyNow(from), to: keyNow(to) }))
  for (const link of lostLinks) compareLink(link.from, link.to, [link, undefined])

  for (const [{ notes }, other, kind] of [
    [after, before, 'added'],
    [before, after, 'removed'],
  ] as const) {
    for (const { key, text } of notes.filter(({ text }) => !other.notes.some((note) => note.text === text)))
      differences.push({
        key: kind === 'added' ? key : `${key} before`,
        part: 'note',
        kind,
        title: excerpt(text),
        settings: [],
      })
  }

  const nodes = [...after.steps.map(({ entry }) => entry), ...putBack(lost, after, keyNow)]
  const edges = [...after.links.map(({ entry }) => entry), ...lostLinks]
  return { differences, drawing: { nodes, edges, notes: later.notes ?? [] } }
}

/** Where each stood, or below that if another step stands there now. */
function putBack(lost: CanvasStep[], after: Model, keyNow: Renaming): JsonObject[] {
  const placed: CanvasStep[] = []
  return lost.map((step) => {
    const parent = step.parent && keyNow(step.parent)
    const others = [...membersOf(after, parent), ...placed.filter((other) => other.parent === parent)]
    const boxes = others.flatMap(({ position, width, height }) => (position ? { ...position, width, height } : []))
    const position = step.position && clearOf({ ...step.position, width: step.width, height: step.height }, boxes)
    placed.push({ ...step, parent, position })
    return { ...step.entry, ...(parent && { parent }), ...(position && { position }) }
  })
}
