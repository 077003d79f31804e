import { compile } from '../../expr/expression.ts'
import { spell } from '../../expr/reads.ts'
import { replaceFunction, replaceLastKey, replacePath, replaceText, withoutSlips } from '../../expr/respelling.ts'
import { textsIn } from '../../expr/template.ts'
import { templateSpans } from '../../expr/tokens.ts'
import { valueAt } from '../../forms/pointer.ts'
import { type Absent, optionsOf, type Shape } from '../../schema/shape.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import type { KeyPath } from '../../value.ts'
import { nearMiss } from '../../wording.ts'
import type { Edit } from '../edit/edits.ts'
import { spotAt } from '../file/settings-of.ts'
import { titleOf } from '../file/workflow.ts'
import type { Graph, GraphStep } from '../graph/graph.ts'
import { changeTo, type Mend } from './fixes.ts'

function parses(source: string): boolean {
  try {
    return Boolean(compile(source))
  } catch {
    return false
  }
}

/** Changes each expression of the setting that has the problem, where the result parses. */
export function rewrite(label: string, change: (source: string) => string): Mend {
  const changed = (source: string): string => (parses(change(source)) ? change(source) : source)
  const inTemplates = (text: string): string =>
    templateSpans(text).reduceRight((whole, { start, end = start }) => {
      const source = text.slice(start, end).trim()
      return whole.slice(0, start) + text.slice(start, end).replace(source, changed) + whole.slice(end)
    }, text)
  return (file, place) => {
    const { owner, setting } = spotAt(file, place)
    const base = place.slice(0, owner === 'workflow' ? 1 : 3)
    const texts = setting?.evaluation ? [...textsIn(valueAt(file, base) ?? null, base)] : []
    const edits = texts.flatMap(([path, text]): Edit[] => {
      const value = setting?.evaluation === 'expression' ? changed(text) : inTemplates(text)
      return value === text ? [] : [{ type: 'set', path, value }]
    })
    return edits.length > 0 ? { label, edits } : undefined
  }
}

export const MEND_SYNTAX = rewrite('Correct it', (source) => (parses(source) ? source : withoutSlips(source)))

export function readInstead(path: KeyPath, other: KeyPath): Mend {
  return rewrite(changeTo(spell(other)), (source) => replacePath(source, path, spell(other)))
}

/** For a path whose last key is misspelt. */
export function nearestRead(path: KeyPath, known: readonly string[]): Mend | undefined {
  const meant = nearMiss(`${path.at(-1)}`, known)
  return meant === undefined ? undefined : rewrite(changeTo(meant), (source) => replaceLastKey(source, path, meant))
}

/** `holder` is the shape of all but the path's last key. */
export function nearestField(path: KeyPath, holder: Shape | Absent): Mend | undefined {
  const options = holder.kind === 'absent' ? [] : optionsOf(holder)
  return nearestRead(
    path,
    options.flatMap((option) => (option.kind === 'record' ? Object.keys(option.fields) : [])),
  )
}

/** A link that would close a cycle, cross a group's border or become one of a gateway's ways is not obvious. */
export function linkUp(graph: Graph, from: GraphStep, to: GraphStep): Mend | undefined {
  if (from.group !== to.group || graph.mayRead(from, to) || stepDefinitions[from.step.type].gateway) return undefined
  return () => ({
    label: `Link “${titleOf(from.step)}” to “${titleOf(to.step)}”`,
    edits: [{ type: 'add', list: 'edges', entry: { from: from.step.id, to: to.step.id } }],
  })
}

export function nearestFunction(name: string, known: readonly string[]): Mend | undefined {
  const meant = nearMiss(name, known)
  return meant === undefined ? undefined : rewrite(changeTo(meant), (source) => replaceFunction(source, name, meant))
}

/** For a text that is compared with something which can be only one of these. */
export function nearestText(text: string, options: readonly Shape[]): Mend | undefined {
  const known = options.flatMap((option) =>
    option.kind === 'literal' && typeof option.value === 'string' ? option.value : [],
  )
  const meant = nearMiss(text, known)
  return meant === undefined ? undefined : rewrite(changeTo(meant), (source) => replaceText(source, text, meant))
}
