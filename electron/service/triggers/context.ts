import { present } from '#shared/errors.ts'
import type { TriggerSource } from '#shared/triggers/file.ts'
import { findSecrets } from '../../connectors/revealing.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerId, TriggerRow } from '../../store/triggers.ts'
import type { Stored, TriggerContext } from '../../triggers/context.ts'
import { triggerRuntimes } from '../../triggers/registry.ts'
import { Connections } from '../connections/connections.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'
import { endpointOf } from './endpoints.ts'
import { failureLog } from './failure-log.ts'
import { inboxOf } from './inbox.ts'

export async function triggerSecret(workspace: string, key: string): Promise<string> {
  const { value } = await findSecrets([{ key, path: [], at: 0 }], { workspace, settings: settingsOrDefaults() })
  return present(value.get(key))
}

/** Compare-and-swap on a value as this process last knew it. */
function stored<T>(initial: T, swap: (from: T, to: T) => boolean): Stored<T> {
  let value = initial
  return {
    get value() {
      return value
    },
    advance(next) {
      if (next === value || !swap(value, next)) return false
      value = next
      return true
    },
  }
}

/** A trigger has no row until it is first switched on. Till then it has stored nothing, and cannot. */
export function triggerContext(
  store: Store,
  id: TriggerId,
  { kind, config, ...source }: TriggerSource,
  known: TriggerRow | undefined = store.triggers.find(id),
): TriggerContext<unknown, unknown> {
  const { database, triggers, watched } = store
  let row = known
  function existing(): TriggerRow {
    row ??= present(triggers.find(id), 'The trigger’s row')
    return row
  }
  const schema = triggerRuntimes[kind].state
  const fingerprint = triggerRuntimes[kind].stateKey?.(config) ?? source.fingerprint
  const text = stored(schema && row && triggers.state(row.key), (from, to) =>
    triggers.swapState(existing().key, from, present(to)),
  )
  return {
    workspace: id.workspace,
    config,
    state: {
      get value() {
        const kept: { fingerprint: string; state: unknown } | null = JSON.parse(text.value ?? 'null')
        return kept?.fingerprint === fingerprint ? schema?.parse(kept.state) : undefined
      },
      advance: (state) => text.advance(JSON.stringify({ fingerprint, state })),
    },
    since: stored(row?.since ?? Date.now(), (since, to) => triggers.advance({ ...existing(), since }, to)),
    files: {
      all: () => (row ? watched.seen(row.key) : new Map()),
      find: (path) => row && watched.find(row.key, path),
      see: (path, file) => watched.see(existing().key, path, file),
      forget: (path) => watched.forget(existing().key, path),
      outputs: () => (row ? watched.outputs(row.key) : []),
      forgetOutput: (key) => watched.forgetOutput(key),
    },
    secret: (key) => triggerSecret(id.workspace, key),
    failures: failureLog(store, id),
    inbox: inboxOf(store),
    endpoint: (name) => endpointOf(new Connections(store), id.workspace, name),
    isRunning: (field, value) => triggers.isRunning(id, field, value),
    countRunning: () => triggers.countRunning(id),
    addMiss: (miss) => triggers.addMiss(existing().key, miss),
    transaction: (work) => database.write(work),
  }
}
