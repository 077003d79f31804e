import { own } from './value.ts'

// A file's extension decides what is saved in it. The check and the run both ask here.

export type FileFormat = 'csv' | 'json' | 'jsonl' | 'yaml' | 'binary' | 'text'

const FORMATS: Record<string, FileFormat> = {
  csv: 'csv',
  tsv: 'csv',
  json: 'json',
  jsonl: 'jsonl',
  ndjson: 'jsonl',
  yaml: 'yaml',
  yml: 'yaml',
}
const BINARY =
  /^(xls[xmb]?|ods|numbers|doc[xm]?|odt|pages|ppt[xm]?|odp|epub|pdf|png|jpe?g|gif|webp|bmp|tiff?|heic|avif|ico|mp[34]|wav|m4a|mov|zip|gz|tar|7z|rar|db|sqlite3?|parquet)$/

export function formatOf(name: string): FileFormat {
  const extension = /\.(\w+)$/.exec(name.trim().toLowerCase())?.[1] ?? ''
  return own(FORMATS, extension) ?? (BINARY.test(extension) ? 'binary' : 'text')
}

/** Why nothing at all can be saved so, if that is the case. */
export function unsavable(name: string, append: boolean | undefined): string | undefined {
  const format = formatOf(name)
  if (format === 'binary')
    return `${name} would not open, since its kind of file cannot hold plain text. Save rows to a .csv file, and text to a .md or .txt file.`
  if (format === 'json' && append)
    return `${name} would no longer be JSON with more after its end. Add to a .jsonl file, which has a line for each record.`
  return undefined
}
