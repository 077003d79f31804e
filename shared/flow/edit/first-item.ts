import { siteOf } from '../../assist/site.ts'
import { replacePath } from '../../expr/respelling.ts'
import type { JsonObject, KeyPath } from '../../value.ts'
import { EMPTY_WORKSPACE } from '../check/workspace-info.ts'
import { spotAt } from '../file/settings-of.ts'
import { withGroups } from '../graph/graph.ts'
import { firstItemAt, readsOnlyFirst } from '../graph/repeated-list.ts'
import type { Edit } from './edits.ts'
import { pathsRead, rewritingEdits } from './rename.ts'

/**
 * Until a step is repeated, a list's columns can be picked only from its first item. A step that has just come to be
 * repeated over that list reads each item instead.
 */
export function eachForFirstEdits(before: JsonObject, after: JsonObject): Edit[] {
  function forEach(source: string, setting: KeyPath): string {
    if (!source.includes('[0]')) return source
    const spot = spotAt(after, setting)
    const site = siteOf(after, spot, EMPTY_WORKSPACE)
    const [first, was] = [firstItemAt(site), siteOf(before, spot, EMPTY_WORKSPACE).node]
    if (!first || !was || withGroups(was).some(({ step }) => step.for_each !== undefined)) return source
    return readsOnlyFirst(pathsRead(source), first) ? replacePath(source, first, 'item') : source
  }
  return rewritingEdits(after, (setting) => ({
    expression: (source) => forEach(source, setting),
    code: (code) => code,
  }))
}
