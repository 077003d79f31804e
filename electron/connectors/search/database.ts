import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { codeOf, messageOf, StepwellError } from '#shared/errors.ts'
import { homeFolder } from '../../workspace/home.ts'
import { TOKENIZER } from './words.ts'

// The index is a cache, so it has no migrations. Another schema is another file.

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY, target TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, notes TEXT NOT NULL,
    fault TEXT, retry_at INTEGER
  ) STRICT;
  CREATE TABLE IF NOT EXISTS texts (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE, page INTEGER, heading TEXT, text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS texts_by_document ON texts (document);
  CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    hash TEXT NOT NULL, page INTEGER, line INTEGER, text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS passages_by_document ON passages (document, hash);
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (body, content='', contentless_delete=1, tokenize="${TOKENIZER}");
  CREATE TRIGGER IF NOT EXISTS forget_words AFTER DELETE ON passages BEGIN DELETE FROM words WHERE rowid = old.id; END;
  CREATE TABLE IF NOT EXISTS vectors (model TEXT NOT NULL, hash TEXT NOT NULL, vector BLOB NOT NULL, UNIQUE (model, hash)) STRICT;
`

/** Another process may be adding a very large document. */
const PATIENCE_MS = 100_000
const UNUSED_MS = 90 * 86_400_000

export type Index = Sqlite.Database

let opened: { file: string; inode: number | undefined; index: Index } | undefined

function inodeOf(file: string): number | undefined {
  return fs.statSync(file, { throwIfNoEntry: false })?.ino
}

function remove(file: string): void {
  for (const ending of ['-wal', '-shm', '']) fs.rmSync(file + ending, { force: true })
}

function removeUnused(folder: string): void {
  for (const name of fs.readdirSync(folder).filter((name) => name.endsWith('.db'))) {
    const file = path.join(folder, name)
    if ((fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - UNUSED_MS) remove(file)
  }
}

function close(): void {
  opened?.index.close()
  opened = undefined
}

/** SQLite does not wait where two processes switch a new file to WAL at once. */
function switchToWal(index: Index): void {
  for (const until = Date.now() + PATIENCE_MS; ; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5)) {
    try {
      return void index.pragma('journal_mode = WAL')
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY' || Date.now() > until) throw error
    }
  }
}

/** It stays open between jobs, unless its file has been removed meanwhile. */
function open(file: string): Index {
  if (opened?.file === file && opened.inode === inodeOf(file)) return opened.index
  close()
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 })
  const index = new Sqlite(file, { timeout: PATIENCE_MS })
  opened = { file, inode: inodeOf(file), index }
  fs.utimesSync(file, new Date(), new Date())
  removeUnused(path.dirname(file))
  switchToWal(index)
  index.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON')
  if (!index.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'vectors'").get())
    index.transaction(() => index.exec(SCHEMA)).immediate()
  return index
}

/** Works on a workspace's index. One that is damaged is replaced with an empty one. */
export function withIndex<T>(workspace: string, work: (index: Index) => T): T {
  const file = path.join(homeFolder(), 'search', `${hash('sha256', workspace + SCHEMA).slice(0, 32)}.db`)
  for (let isNew = false; ; isNew = true) {
    try {
      return work(open(file))
    } catch (error) {
      close()
      if (isNew || !/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? ''))
        throw new StepwellError(`The search index in ${path.dirname(file)} cannot be used: ${messageOf(error)}.`)
      remove(file)
    }
  }
}

/** For SQL: the ids of the documents whose targets are the JSON list `:targets`. */
export const IN_SCOPE = 'SELECT id FROM documents WHERE target IN (SELECT value FROM json_each(:targets))'
