import path from 'node:path'
import { RunActivity } from './activity.ts'
import { AppState } from './app-state.ts'
import { Approvals } from './approvals.ts'
import { ClusterRuns } from './cluster-runs.ts'
import { isSuspect, salvage, setAsideIfDamaged } from './damage.ts'
import { Database } from './database.ts'
import { Deliveries } from './deliveries.ts'
import { Drafts } from './drafts.ts'
import { Failures } from './failures.ts'
import { FileFolder } from './file-folder.ts'
import { StoredFiles } from './files.ts'
import { HeldRuns } from './held-runs.ts'
import { InboxRows } from './inbox.ts'
import { Journals } from './journals.ts'
import { PhoneTasks } from './phone.ts'
import { Pins } from './pins.ts'
import { Presence } from './presence.ts'
import { keepPrivate } from './privacy.ts'
import { Renames } from './renames.ts'
import { Retention } from './retention.ts'
import { Runs } from './runs.ts'
import { Saves } from './saves.ts'
import { Tasks } from './tasks.ts'
import { TriggerStates } from './triggers.ts'
import { Versions } from './versions.ts'
import { WatchedFiles } from './watched-files.ts'
import { WorkflowStates } from './workflow-state.ts'
import { WorkspaceRows } from './workspaces.ts'

export interface Store {
  database: Database
  presence: Presence
  journals: Journals
  runs: Runs
  clusterRuns: ClusterRuns
  activity: RunActivity
  held: HeldRuns
  saves: Saves
  files: StoredFiles
  tasks: Tasks
  approvals: Approvals
  drafts: Drafts
  appState: AppState
  pins: Pins
  versions: Versions
  renames: Renames
  states: WorkflowStates
  workspaces: WorkspaceRows
  triggers: TriggerStates
  deliveries: Deliveries
  watched: WatchedFiles
  failures: Failures
  inbox: InboxRows
  phoneTasks: PhoneTasks
  retention: Retention
  /** Where the database went that was found damaged as this one was opened. */
  setAside: string | undefined
  close(): void
}

function openDatabase(file: string, isLastTry = false): { database: Database; setAside: string | undefined } {
  const setAside = isSuspect(file) ? setAsideIfDamaged(file) : undefined
  try {
    const database = new Database(file)
    if (setAside) {
      new AppState(database).set('setAside', setAside)
      salvage(setAside, (sql, row) => database.run(sql, row))
      // It is a place in tables that begin anew.
      new AppState(database).set('phone', null)
    }
    return { database, setAside }
  } catch (error) {
    if (isLastTry || !isSuspect(file)) throw error
    return openDatabase(file, true)
  }
}

export function openStore(home: string): Store {
  keepPrivate(home)
  const { database, setAside } = openDatabase(path.join(home, 'stepwell.db'))
  const presence = new Presence(path.join(home, 'locks'))
  const journals = new Journals(database, presence)
  return {
    database,
    presence,
    journals,
    clusterRuns: new ClusterRuns(database, presence, journals),
    runs: new Runs(database),
    activity: new RunActivity(database),
    held: new HeldRuns(database),
    saves: new Saves(database),
    files: new StoredFiles(database, new FileFolder(path.join(home, 'files'))),
    tasks: new Tasks(database),
    approvals: new Approvals(database),
    drafts: new Drafts(database),
    appState: new AppState(database),
    pins: new Pins(database),
    versions: new Versions(database),
    renames: new Renames(database),
    states: new WorkflowStates(database),
    workspaces: new WorkspaceRows(database),
    triggers: new TriggerStates(database),
    deliveries: new Deliveries(database),
    watched: new WatchedFiles(database),
    failures: new Failures(database),
    inbox: new InboxRows(database),
    phoneTasks: new PhoneTasks(database),
    retention: new Retention(database),
    setAside,
    close() {
      database.close()
      presence.close()
    },
  }
}
