import type { ReactNode } from 'react'
import { useEntry } from '../../controls/binding.ts'
import type { ControlProps } from '../../controls/controls.tsx'
import { useEditor } from '../../core/editor-store.ts'
import { NameChoice } from './pickers.tsx'

export function ConnectionControl({ setting, path, binding }: ControlProps): ReactNode {
  const info = useEditor((editor) => editor.info)
  const step = useEntry(path)
  return (
    <NameChoice wording={setting} binding={binding} names={setting.options?.(step, info) ?? []} help={setting.help} />
  )
}
