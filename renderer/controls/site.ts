import { useDeferredValue, useMemo } from 'react'
import { siteOf } from '#shared/assist/site.ts'
import type { Site } from '#shared/flow/check/expressions.ts'
import { spotAt } from '#shared/flow/file/settings-of.ts'
import type { JsonObject, KeyPath } from '#shared/value.ts'
import { useEditor } from '../core/editor-store.ts'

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

/** For what is only shown. A key is drawn before the graph and its shapes are worked out again. */
export function useDeferredSite(path: KeyPath): Site {
  const file = useEditor(({ document }) => document?.data)
  return useSiteIn(useDeferredValue(file), path)
}
