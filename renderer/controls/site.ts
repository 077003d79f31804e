import { useDeferredValue, useMemo } from 'react'
import { siteOf } from '#shared/assist/site.ts'
import type { Site } from '#shared/flow/check/expressions.ts'
import { spotAt } from '#shared/flow/file/settings-of.ts'
import type { Json, JsonObject, KeyPath } from '#shared/value.ts'
import { useEditor } from '../core/editor-store.ts'
import { useAfterPause } from '../ui/after-pause.ts'

const lengthOf = (list: Json | undefined): number => (Array.isArray(list) ? list.length : 0)

function useSiteIn(file: JsonObject | undefined, path: KeyPath): Site {
  const info = useEditor((editor) => editor.info)
  const place = JSON.stringify(path.slice(0, 3))
  return useMemo(() => siteOf(file ?? {}, spotAt(file ?? {}, JSON.parse(place)), info), [file, info, place])
}

/** Where an expression at this place of the open workflow stands, such as `['edges', 2, 'when']`. */
export function useSite(path: KeyPath): Site {
  const file = useEditor(({ document }) => document?.data)
  return useSiteIn(file, path)
}

/** For what is only shown. Working out a large graph's shapes would hold up the next key, so it waits for a pause. */
export function useDeferredSite(path: KeyPath): Site {
  const file = useEditor(({ document }) => document?.data)
  const { nodes, edges } = file ?? {}
  const settled = useAfterPause(file)
  // After an entry has come or gone, the path would lead elsewhere in the earlier file.
  const isInStep = lengthOf(nodes) === lengthOf(settled?.nodes) && lengthOf(edges) === lengthOf(settled?.edges)
  return useSiteIn(useDeferredValue(isInStep ? settled : file), path)
}
