import { fileFormats, formatOf, unsavable } from '#shared/file-formats.ts'
import { ordinaryFile } from '../../workspace/writing.ts'
import { FileEnd } from './file-end.ts'
import { formatted, type Save, unwritable } from './save.ts'
import { workbookAfter } from './workbooks.ts'

export { appendToFile } from './append.ts'
export { outcomeOf } from './recovery.ts'
export { replaceFile } from './replace.ts'

/** A sheet as CSV, before a save and after it. Of an append, `after` has only the header and what is added. */
export async function sheetToSave(
  save: Save,
  append = false,
): Promise<{ before: string; after: string; notice: string | undefined }> {
  try {
    const { before = '', after = '', notice } = await workbookAfter(save, { append, isTrial: true })
    return { before, after, notice }
  } catch (error) {
    throw unwritable(save.name, error)
  }
}

/** What a save would write now, or with `append` what it would add. Of a file that is not text, what it is made from. */
export async function textToSave(save: Save, append: boolean | undefined): Promise<string> {
  const { file, name, value, signal } = save
  try {
    ordinaryFile(file)
    if (!fileFormats[formatOf(name)].isText && !unsavable(name, append)) return value.text
    return String(await (append ? FileEnd.of(save).textOf(save) : formatted({ name, value }, signal)))
  } catch (error) {
    throw unwritable(name, error)
  }
}
