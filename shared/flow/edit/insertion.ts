import type { CanvasLink, Model } from '../canvas/model.ts'
import type { Edit } from './edits.ts'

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

/**
 * Leads a link through a step. Its condition stays on the first half, and `loop` goes to the half that goes back. So
 * does `carries` past a gateway, whose links can then test the answer.
 */
export function linkThrough({ index, to, entry }: CanvasLink, id: string, isGateway = false): Edit[] {
  const moved = Object.entries(entry).filter(([key]) => key === 'loop' || (key === 'carries' && isGateway))
  return [
    { type: 'set', path: ['edges', index, 'to'], value: id },
    ...moved.map(([key]): Edit => ({ type: 'set', path: ['edges', index, key], value: undefined })),
    { type: 'add', list: 'edges', entry: { from: id, to, ...Object.fromEntries(moved) } },
  ]
}
