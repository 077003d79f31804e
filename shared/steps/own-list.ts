import { expression, type Setting, type Wording } from '../schema/setting.ts'

// The settings of a step that goes through a list by itself.

export const from = expression({ label: 'List', placeholder: 'The step’s input' })

export function perItem(wording: Wording): Setting<string> {
  return { ...expression(wording), perItem: true }
}
