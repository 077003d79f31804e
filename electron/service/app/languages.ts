import fs from 'node:fs/promises'
import type { LANGUAGE_CALLS } from '#shared/api/languages.ts'
import type { Handlers } from '#shared/api.ts'
import { Refusal } from '#shared/errors.ts'
import { capsFor } from '../../connectors/documents/caps.ts'
import { addedLanguages, languageFile } from '../../connectors/documents/pictures/languages.ts'
import { writeWhole } from '../../workspace/writing.ts'

/** A browser adds ` (1)` to the name of a second download. */
const DOWNLOADED = /^([a-z]\w*)(?: ?\(\d+\))?\.traineddata$/i

export const languageCalls: Handlers<keyof typeof LANGUAGE_CALLS> = {
  'languages.list': addedLanguages,
  async 'languages.add'({ name, bytes }) {
    const { inChild } = await import('../../connectors/processes/pool.ts')
    const code = DOWNLOADED.exec(name)?.[1]
    // One that does not work would spoil every scan from now on.
    if (!code || !(await inChild('isLanguage', { bytes }, new AbortController().signal, capsFor(name, 'read'))))
      throw new Refusal(
        `${name} is not a language that OCR can use. Download the file itself from tessdata_fast, such as deu.traineddata.`,
      )
    writeWhole(languageFile(code), bytes)
  },
  'languages.remove': ({ code }) => fs.rm(languageFile(code), { force: true }),
}
