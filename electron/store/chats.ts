import type { ChatDraft, ChatListing, Turn } from '#shared/chat.ts'
import type { Database } from './database.ts'

const WITH_RUNS = 'FROM chat_turns CROSS JOIN runs ON runs.id = chat_turns.run'
/** The key of the draft that belongs to no conversation yet. */
const NEW_CHAT = ''

/** Conversations. A turn holds only what was typed: all that came of it is in its run's journal. */
export class ChatRows {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  list(workspace: string): ChatListing[] {
    const status = `SELECT max(status) ${WITH_RUNS} WHERE chat = chats.id AND status IN ('running', 'waiting')`
    const sql = `SELECT id, title, updated, (${status}) AS status FROM chats WHERE workspace = ? ORDER BY updated DESC`
    return this.#database.all(sql, workspace)
  }

  has(workspace: string, chat: string): boolean {
    return Boolean(this.#database.get('SELECT 1 FROM chats WHERE id = ? AND workspace = ?', chat, workspace))
  }

  latest(workspace: string): string | null {
    const sql = `SELECT chat, updated FROM chat_drafts WHERE workspace = ?
      UNION ALL SELECT id, updated FROM chats WHERE workspace = ? ORDER BY updated DESC LIMIT 1`
    return this.#database.get<{ chat: string }>(sql, workspace, workspace)?.chat || null
  }

  ofRun(run: string): string | null {
    return this.#database.get<{ chat: string }>('SELECT chat FROM chat_turns WHERE run = ?', run)?.chat ?? null
  }

  /** Oldest first. */
  turns(chat: string): Turn[] {
    const sql = `SELECT run, text, inputs, status ${WITH_RUNS} WHERE chat = ? ORDER BY chat_turns.key`
    return this.#database
      .all<Omit<Turn, 'inputs'> & { inputs: string }>(sql, chat)
      .map((row) => ({ ...row, inputs: JSON.parse(row.inputs) }))
  }

  /** The first turn makes the conversation, with that title. */
  addTurn(workspace: string, chat: string, title: string, { run, text, inputs }: Omit<Turn, 'status'>): void {
    const upsert = 'INSERT INTO chats VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET updated = excluded.updated'
    this.#database.run(upsert, chat, workspace, title, Date.now())
    const sql = 'INSERT INTO chat_turns (chat, run, text, inputs) VALUES (?, ?, ?, ?)'
    this.#database.run(sql, chat, run, text, JSON.stringify(inputs))
  }

  rename(chat: string, title: string): void {
    this.#database.run('UPDATE chats SET title = ? WHERE id = ?', title, chat)
  }

  delete(chat: string): void {
    this.#database.write(() => {
      this.#database.run('DELETE FROM chats WHERE id = ?', chat)
      for (const table of ['chat_turns', 'chat_drafts']) this.#database.run(`DELETE FROM ${table} WHERE chat = ?`, chat)
    })
  }

  draft(workspace: string, chat: string | null): ChatDraft {
    const sql = 'SELECT body FROM chat_drafts WHERE workspace = ? AND chat = ?'
    const row = this.#database.get<{ body: string }>(sql, workspace, chat ?? NEW_CHAT)
    return row ? JSON.parse(row.body) : { text: '', entries: {} }
  }

  keepDraft(workspace: string, chat: string | null, draft: ChatDraft): void {
    const key = [workspace, chat ?? NEW_CHAT]
    if (draft.text === '' && Object.keys(draft.entries).length === 0)
      this.#database.run('DELETE FROM chat_drafts WHERE workspace = ? AND chat = ?', ...key)
    else this.#database.run('REPLACE INTO chat_drafts VALUES (?, ?, ?, ?)', ...key, JSON.stringify(draft), Date.now())
  }
}
