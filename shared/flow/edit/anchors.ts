import { type Alias, type Document, type Node, visit } from 'yaml'
import { rangeOf } from './items.ts'
import type { Patching } from './patch.ts'
import { deletion, type Splice, skipBack } from './text.ts'
import { writeFlow } from './write.ts'

/** Each anchored node, with the aliases to it. */
export function anchorsOf(document: Document): Map<Node, Alias[]> {
  const anchors = new Map<Node, Alias[]>()
  const latest = new Map<string, Alias[]>()
  visit(document, {
    Alias(_, alias) {
      latest.get(alias.source)?.push(alias)
    },
    Value(_, node) {
      if (!node.anchor) return
      const aliases: Alias[] = []
      anchors.set(node, aliases)
      latest.set(node.anchor, aliases)
    },
  })
  return anchors
}

/** Moves each anchor whose value `splices` change, with the old value, to its first alias. So no alias changes. */
export function handOverAnchors({ text, document, style, changed }: Patching, splices: readonly Splice[]): Splice[] {
  const isCut = (at: number): boolean => splices.some(({ from, to }) => from <= at && at < to)
  return [...anchorsOf(document)].flatMap(([node, aliases]) => {
    const anchor = `&${node.anchor}`
    const at = text.lastIndexOf(anchor, rangeOf(node)[0])
    const heir = (changed.has(node) || isCut(at)) && aliases.find((alias) => !isCut(rangeOf(alias)[0]))
    if (!heir) return []
    const [from, to] = rangeOf(heir)
    const moved = { from, to, text: `${anchor} ${writeFlow(node.toJS(document, { maxAliasCount: -1 }), style)}` }
    return isCut(at) ? [moved] : [moved, deletion(skipBack(text, at), at + anchor.length)]
  })
}
