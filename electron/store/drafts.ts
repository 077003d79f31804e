import type { Database } from './database.ts'

export type Draft = { text: string; base: string }

/** Unsaved text, by the file that it is for. */
export class Drafts {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  get(file: string): Draft | undefined {
    return this.#database.get('SELECT text, base FROM drafts WHERE file = ?', file)
  }

  files(): string[] {
    return this.#database.all<{ file: string }>('SELECT file FROM drafts ORDER BY file').map(({ file }) => file)
  }

  set(file: string, draft: Draft | undefined): void {
    if (draft && draft.text !== draft.base)
      this.#database.run('REPLACE INTO drafts VALUES (?, ?, ?)', file, draft.text, draft.base)
    else this.#database.run('DELETE FROM drafts WHERE file = ?', file)
  }
}
