import { hash } from 'node:crypto'
import path from 'node:path'
import { toFailure } from '#shared/errors.ts'
import { formatOf } from '#shared/file-formats.ts'
import { type Contents, contentsOf } from './contents.ts'
import { withIndex } from './database.ts'
import { isCurrent, type Listed } from './listing.ts'
import { headersOf, type Passage, passagesOf } from './passages.ts'
import { termsOf } from './words.ts'

/** Until then a document that could not be read is only named again, since a try may take minutes. */
const RETRY_MS = 86_400_000

/** With `fault`, reading it has ended another process, and only that is noted. */
export type Indexing = { workspace: string; document: Listed; fault?: string }

type Row = Omit<Passage, 'line'> & { page: number | null; line: number | null; terms: string }

function rowsOf({ parts }: Contents, target: string): Row[] {
  const title = termsOf(path.posix.parse(target).name).join(' ')
  return parts.flatMap(({ page, text, heading }) => {
    const headers = /^(csv|workbook)$/.test(formatOf(target)) ? headersOf(text) : []
    return passagesOf(text).map((passage) => {
      const above = heading ?? headers.findLast(({ line }) => line < passage.line)?.text
      const shown = (above ? `${above}\n${passage.text}` : passage.text).toWellFormed()
      const line = page === null && !heading ? passage.line : null
      return { page, line, text: shown, terms: `${title} ${termsOf(shown).join(' ')}` }
    })
  })
}

/** Reads a document into the index in one transaction, unless another process has done so. Gives whether it read it. */
export async function indexDocument({ workspace, document, fault }: Indexing, progress: () => void): Promise<boolean> {
  const { file, target, stamp } = document
  if (withIndex(workspace, (index) => isCurrent(index)(target, stamp))) return false
  let contents: Contents = { parts: [], notes: [] }
  let retryAt = Date.now() + RETRY_MS
  try {
    if (fault === undefined) contents = await contentsOf({ file, name: target }, progress)
  } catch (error) {
    const failure = toFailure(error)
    fault = failure.message
    // Another program may only have it open.
    if (failure.code === 'file_unusable') retryAt = 0
  }
  progress()
  const rows = rowsOf(contents, target)
  const { parts, source, notes } = contents
  const texts = source === undefined ? parts : [{ page: null, text: source }, ...parts.filter(({ heading }) => heading)]
  withIndex(workspace, (index) => {
    const addDocument = index.prepare('INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)')
    const addText = index.prepare('INSERT INTO texts VALUES (?, ?, ?, ?)')
    const addPassage = index.prepare('INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?)')
    const addWords = index.prepare('INSERT INTO words (rowid, body) VALUES (?, ?)')
    const replace = index.transaction(() => {
      index.prepare('DELETE FROM documents WHERE target = ?').run(target)
      const failed = fault === undefined ? [null, null] : [fault, retryAt]
      const id = addDocument.run(target, stamp, JSON.stringify(notes), ...failed).lastInsertRowid
      for (const part of texts) addText.run(id, part.page, ('heading' in part && part.heading) || null, part.text)
      for (const { page, line, text, terms } of rows)
        addWords.run(addPassage.run(id, hash('sha256', text, 'base64url'), page, line, text).lastInsertRowid, terms)
    })
    replace.immediate()
  })
  return true
}
