import path from 'node:path'
import { Database } from './database.ts'
import { Journals } from './journals.ts'
import { Approvals, Drafts, Memory } from './keepsakes.ts'
import { Presence } from './presence.ts'
import { Runs } from './runs.ts'
import { Tasks } from './tasks.ts'

export interface Store {
  database: Database
  presence: Presence
  journals: Journals
  runs: Runs
  tasks: Tasks
  approvals: Approvals
  drafts: Drafts
  memory: Memory
  close(): void
}

export function openStore(home: string): Store {
  const database = new Database(path.join(home, 'stepwell.db'))
  const presence = new Presence(path.join(home, 'locks'))
  return {
    database,
    presence,
    journals: new Journals(database, presence),
    runs: new Runs(database),
    tasks: new Tasks(database),
    approvals: new Approvals(database),
    drafts: new Drafts(database),
    memory: new Memory(database),
    close() {
      database.close()
      presence.close()
    },
  }
}
