import { compile } from '../../expr/expression.ts'
import { plainRead } from '../../expr/reads.ts'
import type { KeyPath } from '../../value.ts'
import type { Place } from '../shapes/shapes.ts'
import { withGroups } from './graph.ts'

function plainPath(source: string): KeyPath | undefined {
  try {
    return plainRead(compile(source).syntax)?.path
  } catch {
    return undefined
  }
}

/** The path of the first item of the list that `item` goes through at a place, where a step gives that list. */
export function firstItemAt({ node, inItem, inOwnList }: Place): KeyPath | undefined {
  const around = node && !inOwnList ? withGroups(node).slice(inItem ? 0 : 1) : []
  const repeated = around.find(({ step }) => step.for_each !== undefined)
  const [name, ...keys] = plainPath(repeated?.step.for_each ?? '') ?? []
  if (name === 'steps') return [name, ...keys, 0]
  const [link, another] = repeated?.incoming ?? []
  return name === 'incoming' && link && !another && !link.link.error
    ? ['steps', link.from.step.id, ...keys, 0]
    : undefined
}

/** Beside `item`, the first item is likely meant, as in a difference from it. */
export function readsOnlyFirst(paths: readonly KeyPath[], first: KeyPath): boolean {
  const isInFirst = (path: KeyPath): boolean => first.every((key, place) => path[place] === key)
  return paths.some(isInFirst) && !paths.some(([name]) => name === 'item')
}
