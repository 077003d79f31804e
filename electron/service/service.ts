import type { Use } from '#shared/api/versions.ts'
import type { NamedKind } from '#shared/references.ts'
import type { Spend } from '#shared/studio.ts'
import { closeConnectors } from '../connectors/closing.ts'
import { Engine } from '../engine/local/engine.ts'
import type { AppState } from '../store/app-state.ts'
import type { Approvals } from '../store/approvals.ts'
import { addComposerSpend, spendSince } from '../store/spend.ts'
import { openStore } from '../store/store.ts'
import { homeFolder } from '../workspace/home.ts'
import { logError } from './app/log.ts'
import { type Chats, openChats } from './chat/chats.ts'
import { Clusters } from './cluster/clusters.ts'
import { ClusterWatcher } from './cluster/watcher.ts'
import { Connections } from './connections/connections.ts'
import { SignIns } from './connections/sign-ins.ts'
import { Debugging } from './debug/debugging.ts'
import { Phone } from './phone/phone.ts'
import { usesOf } from './renaming/renaming.ts'
import { GroupReruns } from './runs/group-reruns.ts'
import { History } from './runs/history.ts'
import { Overview } from './runs/overview.ts'
import { Runs } from './runs/runs.ts'
import { RunSupervisor } from './runs/supervisor.ts'
import { Tasks } from './runs/tasks.ts'
import { inboxOf } from './triggers/inbox.ts'
import { Triggers } from './triggers/triggers.ts'
import { AgentFiles } from './workflows/agent-files.ts'
import { Samples } from './workflows/samples.ts'
import { States } from './workflows/state.ts'
import { Versions } from './workflows/versions.ts'
import { Workflows } from './workflows/workflows.ts'
import { WorkspaceLocator } from './workspaces/locator.ts'
import { Workspaces } from './workspaces/workspaces.ts'

/** All that Stepwell does. The window and the commands only translate to and from it. */
export interface Service {
  workspaces: Workspaces
  locator: WorkspaceLocator
  workflows: Workflows
  versions: Versions
  samples: Samples
  states: States
  agentFiles: AgentFiles
  runs: Runs
  overview: Overview
  groupReruns: GroupReruns
  tasks: Tasks
  connections: Connections
  signIns: SignIns
  chats: Chats
  debugging: Debugging
  triggers: Triggers
  phone: Phone
  supervisor: RunSupervisor
  clusters: Clusters
  clusterWatcher: ClusterWatcher
  history: History
  approvals: Approvals
  appState: AppState
  uses(workspace: string, kind: NamedKind, name: string): Use[]
  spend(workspace: string, since: number): Spend[]
  /** Never fails, since a draft that is paid for matters more than the sum. */
  addComposerSpend(workspace: string, dollars: number | null): void
  /** Lets go of the runs under way, which the app takes up when it next starts. Resolves once servers have ended. */
  close(): Promise<void>
}

export function openService(): Service {
  const store = openStore(homeFolder())
  const engine = new Engine(store)
  const locator = new WorkspaceLocator(store)
  const runs = new Runs(store, engine, locator)
  const debugging = new Debugging(store, engine, runs)
  const versions = new Versions(store)
  const history = new History(store)
  const supervisor = new RunSupervisor(store, engine, history, locator)
  const clusters = new Clusters(store, engine)
  const triggers = new Triggers(store, engine, clusters)
  const clusterWatcher = new ClusterWatcher(store, clusters)
  const tasks = new Tasks(store, engine, runs, locator, clusters)
  const connections = new Connections(store)
  const signIns = new SignIns(connections, tasks)
  const phone = new Phone(store, tasks, connections)
  return {
    workspaces: new Workspaces(store, locator),
    locator,
    workflows: new Workflows(store, versions),
    versions,
    states: new States(store),
    samples: new Samples(store),
    agentFiles: new AgentFiles(store),
    runs,
    overview: new Overview(store, runs),
    groupReruns: new GroupReruns(store, engine, runs, debugging),
    tasks,
    connections,
    signIns,
    chats: openChats(store, engine, runs),
    debugging,
    triggers,
    phone,
    supervisor,
    clusters,
    clusterWatcher,
    history,
    approvals: store.approvals,
    appState: store.appState,
    uses: (workspace, kind, name) => usesOf(store, workspace, kind, name),
    spend: (workspace, since) => spendSince(store.database, workspace, since),
    addComposerSpend(workspace, dollars) {
      try {
        addComposerSpend(store.database, workspace, dollars)
      } catch (error) {
        logError('Counting the composer’s cost', error)
      }
    },
    async close() {
      supervisor.stop()
      clusterWatcher.stop()
      void clusters.close()
      signIns.close()
      triggers.scheduler.stop()
      triggers.hooks.storeNotes()
      phone.stop()
      inboxOf(store).close()
      const unfinished = engine.close()
      // With nothing to wait for, the store is closed before this returns: a quitting app does not wait.
      if (unfinished) await unfinished
      store.close()
      return closeConnectors()
    },
  }
}

export { databaseFault as faultText } from '../store/database.ts'
