import { siteOf } from '../../assist/site.ts'
import { replaceComparedText, replaceLastKey } from '../../expr/respelling.ts'
import { readsOfCode } from '../../functions/code.ts'
import { optionsOf, type Shape } from '../../schema/shape.ts'
import type { JsonObject, KeyPath } from '../../value.ts'
import { EMPTY_WORKSPACE } from '../check/workspace-info.ts'
import { spotAt } from '../file/settings-of.ts'
import { readerAt } from '../shapes/shapes.ts'
import type { Edit } from './edits.ts'
import { pathsRead, rewritingEdits } from './rename.ts'

export interface AnswerRename {
  kind: 'field' | 'button'
  from: string
  to: string
}

function hasName(shape: Shape, kind: AnswerRename['kind'], name: string): boolean {
  return optionsOf(shape).some((option) =>
    kind === 'field'
      ? option.kind === 'record' && Object.hasOwn(option.fields, name)
      : option.kind === 'literal' && option.value === name,
  )
}

/**
 * What has to follow when a form's field or button gets another name. The answer travels through links, groups and
 * other steps, so it is known by its shape: what had the old name before the change, and has only the new one after it.
 */
export function followAnswerRename(before: JsonObject, after: JsonObject, { kind, from, to }: AnswerRename): Edit[] {
  return rewritingEdits(after, (setting) => {
    // With no samples, since those of past runs still have the old name.
    const has = (file: JsonObject, path: KeyPath, name: string): boolean =>
      hasName(readerAt(siteOf(file, spotAt(file, setting), EMPTY_WORKSPACE))(path), kind, name)
    const hasChanged = (path: KeyPath): boolean =>
      has(before, path, from) && !has(after, path, from) && has(after, path, to)

    function follow(source: string, read: KeyPath): string {
      if (kind === 'button') return hasChanged(read) ? replaceComparedText(source, read, from, to) : source
      const at = read.findIndex((key, index) => key === from && hasChanged(read.slice(0, index)))
      return at < 0 ? source : replaceLastKey(source, read.slice(0, at + 1), to)
    }
    const key = kind === 'button' ? 'action' : from
    return {
      expression: (source) => pathsRead(source).reduce(follow, source),
      code: (code) => readsOfCode(code).reduce((text, path) => follow(text, [...path, key]), code),
    }
  })
}
