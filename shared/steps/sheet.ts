import { hasTemplate } from '../expr/template.ts'
import { extensionOf, formatOf, sheetNameFault } from '../file-formats.ts'
import { type Complain, type Setting, templatedText } from '../schema/setting.ts'

function mayBeWorkbook(path: string | undefined): boolean {
  return path === undefined || formatOf(path) === 'workbook' || (extensionOf(path) === '' && hasTemplate(path))
}

export function sheetSetting(help: string): Setting<string> {
  return {
    ...templatedText({ label: 'Sheet', help, placeholder: 'The first one' }, 'line'),
    shownIf: ({ as, path }) => (!as || as === 'text') && mayBeWorkbook(typeof path === 'string' ? path : undefined),
  }
}

export function checkSheet({ path, sheet }: { path?: string; sheet?: string }, complain: Complain): void {
  if (!sheet) return
  const fault = mayBeWorkbook(path)
    ? !hasTemplate(sheet) && sheetNameFault(sheet)
    : `${path} has no sheets. Name a .xlsx file, or leave "sheet" out.`
  if (fault) complain(['sheet'], fault)
}
