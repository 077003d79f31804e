import type { Edit } from './edit/edits.ts'
import type { CanvasLink, Model } from './model.ts'

/** A step and all that it leads to, loops aside. */
export function onwardFrom({ links }: Model, start: string): Set<string> {
  const onward = Map.groupBy(
    links.filter(({ entry }) => !entry.loop),
    ({ from }) => from,
  )
  const reached = new Set([start])
  for (const key of reached) for (const { to } of onward.get(key) ?? []) reached.add(to)
  return reached
}

/** Leads a link through a step. Its condition stays on the first half, and `loop` goes to the half that goes back. */
export function linkThrough({ index, to, entry: { loop } }: CanvasLink, id: string): Edit[] {
  return [
    { type: 'set', path: ['edges', index, 'to'], value: id },
    { type: 'set', path: ['edges', index, 'loop'], value: undefined },
    { type: 'add', list: 'edges', entry: { from: id, to, ...(loop !== undefined && { loop }) } },
  ]
}
