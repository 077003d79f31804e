import fs from 'node:fs'
import path from 'node:path'
import { homeFolder } from '../../../workspace/home.ts'

const LANGUAGE_FILE = /^([a-z]\w*)\.traineddata$/i

export function languageFile(code: string): string {
  return path.join(homeFolder(), 'languages', `${code}.traineddata`)
}

/** Tesseract's codes of the languages that were added to English, such as `deu`. */
export function addedLanguages(): string[] {
  const folder = path.dirname(languageFile(''))
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : []
  return names.flatMap((name) => LANGUAGE_FILE.exec(name)?.[1] ?? []).sort()
}
