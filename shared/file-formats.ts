// A file's extension decides how it is read and what is saved in it. The check and the run both ask here.
// Each format has its reader, and perhaps a writer, in `electron/connectors/documents/registry.ts`.

export interface FileFormat {
  /** To follow "is", as in "a Word document". */
  label: string
  extensions: readonly string[]
  /** What tells it where a name does not, as in a download. */
  mediaType?: RegExp
  isText: boolean
  /** `read_file` gives its plain text, or the file itself, unless `as` asks for more. */
  isReadOnRequest?: true
  /** Its data may have files in it. */
  holdsFiles?: true
  /** What a save makes it from. Without this, only a file can be saved under such a name. */
  saves?: 'text' | 'data'
  /** Why nothing can be added to its end, to follow its name. */
  refusesAppend?: string
}

const words = (text: string): string[] => text.split(' ')

/** Text that is more often passed on as it is than read. */
const MARKUP = { isText: true, isReadOnRequest: true, saves: 'text' } as const

const FORMATS = {
  text: { label: 'text', extensions: words('txt md markdown log'), isText: true, saves: 'text' },
  csv: {
    label: 'a CSV file',
    extensions: words('csv tsv'),
    mediaType: /^text\/(csv|tab-separated-values)$/,
    isText: true,
    saves: 'data',
  },
  feed: {
    label: 'a feed',
    extensions: words('rss atom'),
    mediaType: /^application\/(rss\+xml|atom\+xml|feed\+json)$/,
    ...MARKUP,
  },
  html: { label: 'a web page', extensions: words('html htm xhtml'), mediaType: /\/x?html(\+xml)?$/, ...MARKUP },
  article: { label: 'a web page', extensions: [], ...MARKUP },
  xml: { label: 'XML', extensions: ['xml'], mediaType: /^(text|application)\/([\w.-]+\+)?xml$/, ...MARKUP },
  mail: { label: 'a mail', extensions: ['eml'], mediaType: /^message\/rfc822$/, holdsFiles: true, ...MARKUP },
  json: {
    label: 'JSON',
    extensions: ['json'],
    mediaType: /^application\/(.+\+)?json$/,
    isText: true,
    saves: 'data',
    refusesAppend:
      'would no longer be JSON with more after its end. Add to a .jsonl file, which has a line for each record.',
  },
  jsonl: {
    label: 'JSON Lines',
    extensions: words('jsonl ndjson'),
    mediaType: /^application\/(jsonl|x-ndjson)$/,
    isText: true,
    saves: 'data',
  },
  yaml: { label: 'YAML', extensions: words('yaml yml'), mediaType: /\/(x-)?yaml$/, isText: true, saves: 'text' },
  pdf: { label: 'a PDF', extensions: ['pdf'], mediaType: /^application\/pdf$/, isText: false },
  pages: { label: 'a PDF', extensions: [], isText: false },
  picture: {
    label: 'a picture',
    extensions: words('png jpg jpeg gif webp bmp tif tiff heic avif'),
    mediaType: /^image\/(?!svg)/,
    isText: false,
    isReadOnRequest: true,
  },
  word: {
    label: 'a Word document',
    extensions: ['docx'],
    mediaType: /\.wordprocessingml\.document$/,
    isText: false,
    saves: 'text',
    refusesAppend:
      'is a Word document, which cannot be added to. Add to a .md file, and save the whole of that as .docx.',
  },
  workbook: {
    label: 'an Excel workbook',
    extensions: words('xlsx xlsm'),
    mediaType: /\.spreadsheetml\.sheet$|\.ms-excel\.sheet\.macroenabled/,
    isText: false,
    saves: 'data',
  },
  zip: {
    label: 'a zip file',
    extensions: ['zip'],
    mediaType: /^application\/(x-)?zip(-compressed)?$/,
    isText: false,
    holdsFiles: true,
  },
  oldOffice: { label: 'an old Office file', extensions: words('doc xls'), isText: false },
  /** All that is known not to be text, and has no reader. */
  binary: {
    label: 'a file',
    extensions: words(
      'xlsb ods numbers docm odt pages ppt pptx pptm odp epub ico mp3 mp4 wav m4a mov gz tar 7z rar db sqlite sqlite3 parquet',
    ),
    isText: false,
    isReadOnRequest: true,
  },
} satisfies Record<string, FileFormat>

export type FormatName = keyof typeof FORMATS

export const fileFormats: Readonly<Record<FormatName, FileFormat>> = FORMATS

const NAMES = Object.keys(FORMATS) as FormatName[]

export function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name.trim().toLowerCase())?.[1] ?? ''
}

/** By its extension, or else by its media type. Undefined where neither tells. */
export function knownFormat(name: string, mediaType = ''): FormatName | undefined {
  const extension = extensionOf(name)
  const type = mediaType.replace(/\s*;.*/s, '').toLowerCase()
  return (
    NAMES.find((format) => fileFormats[format].extensions.includes(extension)) ??
    NAMES.find((format) => fileFormats[format].mediaType?.test(type))
  )
}

export function formatOf(name: string, mediaType?: string): FormatName {
  return knownFormat(name, mediaType) ?? 'text'
}

/** Why Excel would not take that as the name of a sheet, if that is the case. */
export function sheetNameFault(name: string): string | undefined {
  if (name.length > 31) return `"${name}" is too long for the name of a sheet. Keep it to 31 characters.`
  return /[:\\/?*[\]\p{Cc}]|^'|'$/u.test(name)
    ? `"${name}" cannot be the name of a sheet. Leave out : \\ / ? * [ ] and any ' at either end.`
    : undefined
}

/** Why neither text nor data can be saved so, if that is the case. */
export function unsavable(name: string, append: boolean | undefined): string | undefined {
  const { saves, refusesAppend } = fileFormats[formatOf(name)]
  if (!saves)
    return `${name} would not open, since its kind of file cannot hold plain text. Save rows to a .csv or .xlsx file, and text to a .md or .txt file.`
  return append && refusesAppend ? `${name} ${refusesAppend}` : undefined
}
