import { z } from 'zod'
import { gives, text } from './call.ts'

export const LARGEST_LANGUAGE = 200 * 1024 * 1024

const bytes = z.custom<Uint8Array>((value) => ArrayBuffer.isView(value) && value.byteLength <= LARGEST_LANGUAGE)

/** The languages that OCR reads beside English, by Tesseract's codes, such as `deu`. */
export const LANGUAGE_CALLS = {
  'languages.list': gives<string[]>()({}),
  /** `name` is that of the file, such as `deu.traineddata`. */
  'languages.add': gives<void>()({ name: text, bytes }),
  'languages.remove': gives<void>()({ code: text.regex(/^\w+$/) }),
}
