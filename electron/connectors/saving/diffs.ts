import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { fileFormats, formatOf } from '#shared/file-formats.ts'
import { shortDiff } from '#shared/line-diff.ts'
import { LARGEST_COMPARED, type LoggedSave, NO_FILE } from '#shared/run/saves.ts'
import { decode } from '../../workspace/files.ts'
import { ordinaryFile } from '../../workspace/writing.ts'
import type { AddedRows } from '../documents/excel/write.ts'
import { readDocument } from '../documents/read-document.ts'
import { readPart } from './save.ts'
import { notedIn } from './taking-out.ts'
import type { Undoing } from './undo.ts'

/** Undefined where it is not kept, or has no text to compare. */
async function keptText({ name, run, log }: Undoing, hash: string): Promise<string | undefined> {
  if (hash === NO_FILE) return ''
  const bytes = log.kept(run, hash)
  if (!bytes || bytes.length > LARGEST_COMPARED) return undefined
  const { isText, saves } = fileFormats[formatOf(name)]
  if (isText || !saves) return getBOMEncoding(bytes) || !bytes.includes(0) ? decode(bytes) : undefined
  const reading = readDocument({ name, bytes, as: 'text' }, new AbortController().signal)
  return reading.then(({ text }) => text).catch(() => undefined)
}

async function addedText(file: string, saves: LoggedSave[]): Promise<string | undefined> {
  if (saves[0]?.kind === 'append') {
    const mark = ordinaryFile(file) && getBOMEncoding(readPart(file, 0, 3))
    return decode(Buffer.concat(saves.flatMap(({ bytes }) => bytes ?? [])), mark ?? undefined)
  }
  const { csvOf } = await import('../documents/excel/read.ts')
  const sheets = Map.groupBy(saves.map(notedIn<AddedRows>), ({ sheet }) => sheet)
  const named = (sheet: string): string => (sheets.size > 1 ? `${sheet}:\n` : '')
  return Array.from(sheets, ([sheet, added]) => named(sheet) + csvOf(added.flatMap(({ rows }) => rows))).join('')
}

const lines = (text: string): string => text.replace(/\r\n?/g, '\n').replace(/\n$/, '')

/** What a run's saves did to a file, whatever has happened to it since. Null where that cannot be shown as text. */
export async function diffOf(saved: Undoing): Promise<string | null> {
  const own = saved.log.ofRun(saved.run, saved.file).filter(({ kind }) => kind !== 'undo')
  const [first, last] = [own.find(({ kind }) => kind === 'replace'), own.findLast(({ kind }) => kind === 'replace')]
  const appends = own.filter(({ key }) => key > (last?.key ?? 0))
  const before = first?.kind === 'replace' ? await keptText(saved, first.before) : ''
  const after = last?.kind === 'replace' ? await keptText(saved, last.after) : ''
  const added = appends.length > 0 ? await addedText(saved.file, appends) : ''
  if (before === undefined || after === undefined || added === undefined) return null
  return shortDiff(lines(before), lines(after + added))
}
