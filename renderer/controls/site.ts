import { useMemo } from 'react'
import { type DataField, fieldsAt } from '#shared/assist/data-fields.ts'
import { siteOf } from '#shared/assist/site.ts'
import type { Site } from '#shared/flow/check/expressions.ts'
import { spotAt } from '#shared/flow/file/settings-of.ts'
import type { KeyPath } from '#shared/value.ts'
import { useEditor } from '../core/editor-store.ts'

/** Where an expression at this place of the open workflow stands, such as `['edges', 2, 'when']`. */
export function useSite(path: KeyPath): Site {
  const file = useEditor(({ document }) => document?.data)
  const info = useEditor((editor) => editor.info)
  const place = JSON.stringify(path.slice(0, 3))
  return useMemo(() => siteOf(file ?? {}, spotAt(file ?? {}, JSON.parse(place)), info), [file, info, place])
}

/** Every field that can be read at a place, with its expression, label, type and sample. For one, `fieldAt` is quicker. */
export function useDataFields(path: KeyPath): DataField[] {
  const site = useSite(path)
  return useMemo(() => fieldsAt(site), [site])
}
