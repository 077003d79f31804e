import { textOf } from '#shared/flow/canvas/model.ts'
import { unfinished, unfinishedText } from '#shared/flow/file/unfinished.ts'
import { parseJson } from '#shared/value.ts'
import type { TextCodec } from '../ui/typing.tsx'

// How values are typed into fields. An empty field takes its key out of the file.

export const AS_TEXT: TextCodec = { format: textOf, parse: (text) => text || undefined }

/** What is no number is written as it is, and the check then says what is wrong with it. */
export const AS_NUMBER: TextCodec = {
  format: textOf,
  parse: (text) =>
    /^\s*-?\d+([.,]\d{1,2}|\.\d+)?\s*$|^\s*0,\d+\s*$/.test(text)
      ? Number(text.replace(',', '.'))
      : text.trim() || undefined,
}

export const AS_JSON: TextCodec = {
  format: (value) => (value === undefined ? '' : (unfinishedText(value) ?? JSON.stringify(value, null, 2))),
  parse(text) {
    try {
      return text.trim() === '' ? undefined : parseJson(text)
    } catch {
      return unfinished(text)
    }
  },
  caution(text) {
    const wholeNumbers = text.replace(/"(?:[^"\\]|\\.)*"/g, '').match(/(?<![\d.])\d+(?![\d.e])/gi) ?? []
    const long = wholeNumbers.find((digits) => !Number.isSafeInteger(Number(digits)))
    return long && `${long} is too long for a number, so it is kept as text.`
  },
}

export const AS_LINES: TextCodec = {
  format: (value) => [value ?? []].flat().map(textOf).join('\n'),
  parse(text) {
    const lines = text.split('\n').filter((line) => line.trim() !== '')
    return lines.length > 1 ? lines : lines[0]
  },
}

/** A template or a word stays text. Anything that reads as other JSON is that. */
export const AS_ANY: TextCodec = {
  format: textOf,
  parse(text) {
    try {
      return parseJson(text)
    } catch {
      return text || undefined
    }
  },
}

/** An item that holds a comma or a quote stands in quotes, as in CSV. */
export function commaSeparated(item: TextCodec): TextCodec {
  const quoted = (text: string): string => (/[,"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)
  return {
    format: (value) => (Array.isArray(value) ? value.map(textOf).map(quoted).join(', ') : textOf(value)),
    parse(text) {
      const items = [...text.matchAll(/\s*"((?:[^"]|"")*)"\s*(?=,|$)|[^,]+/g)].flatMap(
        ([word, inQuotes]) => inQuotes?.replaceAll('""', '"') ?? item.parse(word.trim()) ?? [],
      )
      return items.length > 0 ? items : undefined
    },
  }
}
