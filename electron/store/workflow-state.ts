import type { KeptItems, KeptValue, WorkflowState } from '#shared/api/state.ts'
import { type Drawing, type Likeness, likenessOf, placePins } from '#shared/debug/pins.ts'
import { present } from '#shared/errors.ts'
import { filesIn } from '#shared/files/record.ts'
import { nameNow } from '#shared/references.ts'
import { Dealings } from '#shared/run/claims.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { Run } from '#shared/run/state.ts'
import type { Claim, ClaimRequest, StateKind, StateOwner, StateStorage } from '#shared/run/workflow-state.ts'
import type { Json, JsonObject } from '#shared/value.ts'
import type { Database } from './database.ts'
import { Renames } from './renames.ts'

/** For a workflow that is run from a file elsewhere, `workflow` is that file's path. */
export type Workflow = { workspace: string; workflow: string }

type ListRow = { key: number; step: Likeness; first: string }
type ItemRow = { holder: string | null; lineage: string }

const OF_WORKFLOW = 'workspace = @workspace AND workflow = @workflow'

/**
 * A run's items are dealt with or free again in the transaction that ends it. `runWith` gives the run with the steps at
 * these paths in it. Without that, all are free.
 */
export function settleClaims(database: Database, key: number, runWith?: (paths: string[]) => Run): void {
  const held = 'holder = (SELECT id FROM runs WHERE key = ?)'
  const rows = database.all<{ list: number; item: string; path: string }>(
    `SELECT list, item, path FROM state_items WHERE ${held}`,
    key,
  )
  if (rows.length === 0) return
  const byPath = Map.groupBy(rows, (row) => row.path)
  const run = runWith?.([...byPath.keys()])
  const dealings = new Dealings(run?.reading)
  for (const [path, claimed] of byPath) {
    const origin = run?.nodes.get(path)
    const isDealt = origin?.kind === 'step' ? dealings.of(origin) : undefined
    for (const { list, item } of claimed)
      if (!isDealt?.(item)) database.run('DELETE FROM state_items WHERE list = ? AND item = ?', list, item)
  }
  database.run(`UPDATE state_items SET holder = NULL, path = NULL WHERE ${held}`, key)
}

/** What workflows keep from one run to the next: values, conversations, and the items that they have dealt with. */
export class WorkflowStates implements StateStorage {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** A run's row follows its workflow through a move or a rename, and its journal does not. */
  #workflowOf({ start, workflow }: StateOwner): Workflow {
    const row = this.#database.get<Workflow>('SELECT workspace, workflow FROM runs WHERE id = ?', start.run) ?? start
    const { workspace } = row
    if (workflow === start.workflow) return { workspace, workflow: start.file ?? row.workflow }
    const renames = new Renames(this.#database).since({ workspace, at: start.at })
    return { workspace, workflow: nameNow('workflows', workflow, renames) }
  }

  #shareFiles(row: number, run: string): void {
    const sql = `INSERT OR IGNORE INTO file_uses SELECT 'run ' || ?, hash, since FROM file_uses WHERE holder = ?`
    this.#database.run(sql, run, `state ${row}`)
  }

  #values(workflow: Workflow): { key: number; name: string; value: string }[] {
    return this.#database.all(
      `SELECT key, name, value FROM state_values WHERE ${OF_WORKFLOW} AND kind = 'value'`,
      workflow,
    )
  }

  #workflowsOf(start: RunStart): [string, Workflow][] {
    const names = Object.keys({ ...start.workflows, ...start.offered })
    return names.map((workflow) => [workflow, this.#workflowOf({ start, workflow })])
  }

  /** The values of each workflow that a run may enter, or undefined if there are none. */
  valuesFor(start: RunStart): Record<string, JsonObject> | undefined {
    const values = this.#workflowsOf(start).flatMap(([name, workflow]) => {
      const rows = this.#values(workflow).map(({ name, value }) => [name, JSON.parse(value)])
      return rows.length > 0 ? [[name, Object.fromEntries(rows)]] : []
    })
    return values.length > 0 ? Object.fromEntries(values) : undefined
  }

  /** Lets a run that has just been stored open the files among those values. */
  giveFiles(start: RunStart): void {
    for (const [, workflow] of start.state ? this.#workflowsOf(start) : [])
      for (const { key } of this.#values(workflow)) this.#shareFiles(key, start.run)
  }

  read(owner: StateOwner, kind: StateKind, name: string): Json {
    const sql = `SELECT key, value FROM state_values WHERE ${OF_WORKFLOW} AND kind = @kind AND name = @name`
    const row = this.#database.get<{ key: number; value: string }>(sql, { ...this.#workflowOf(owner), kind, name })
    if (row) this.#shareFiles(row.key, owner.start.run)
    return JSON.parse(row?.value ?? 'null')
  }

  write(owner: StateOwner, kind: StateKind, name: string, given: Json): void {
    const database = this.#database
    const value = JSON.stringify(given)
    const row = database.get<{ key: number }>(
      `INSERT INTO state_values (workspace, workflow, kind, name, updated, value)
      VALUES (@workspace, @workflow, @kind, @name, @updated, @value)
      ON CONFLICT DO UPDATE SET updated = excluded.updated, value = excluded.value RETURNING key`,
      { ...this.#workflowOf(owner), kind, name, updated: Date.now(), value },
    )
    const holder = `state ${present(row).key}`
    database.run('DELETE FROM file_uses WHERE holder = ?', holder)
    for (const { $file } of filesIn(given)) {
      const sql = `INSERT OR IGNORE INTO file_uses SELECT ?, hash, since FROM file_uses WHERE holder = 'run ' || ? AND hash = ?`
      database.run(sql, holder, owner.start.run, $file)
    }
  }

  #lists(workflow: Workflow): ListRow[] {
    return this.#database
      .all<Omit<ListRow, 'step'> & { step: string }>(
        `SELECT key, step, first FROM state_lists WHERE ${OF_WORKFLOW} ORDER BY key`,
        workflow,
      )
      .map((row) => ({ ...row, step: JSON.parse(row.step) }))
  }

  /** A step keeps its items when it is renamed, as it keeps its pin. */
  #listOf(workflow: Workflow, drawing: Drawing, id: string): ListRow | undefined {
    const placed = placePins(this.#lists(workflow), drawing)
    return placed.keys().find((list) => placed.get(list) === id)
  }

  claim(owner: StateOwner, { drawing, step, path, keys, mode }: ClaimRequest): Claim & { taken: number } {
    const database = this.#database
    const workflow = this.#workflowOf(owner)
    const { run, facts } = owner.start
    // A run that goes on from another has that one's `run.id`.
    const lineage = String(facts.id)
    const { key: known, first = lineage } = this.#listOf(workflow, drawing, step) ?? {}
    const [places, held]: [number[], Record<string, number>] = [[], {}]
    let taken = 0
    for (const [place, key] of keys.entries()) {
      const sql = 'SELECT holder, lineage FROM state_items WHERE list = ? AND item = ?'
      const row = known === undefined ? undefined : database.get<ItemRow>(sql, known, key)
      if (!row) places.push(place)
      else if (row.lineage !== lineage) taken += 1
      if (row?.holder && row.holder !== run) held[row.holder] = (held[row.holder] ?? 0) + 1
    }
    // In a group or a loop, the first run comes to the step more than once.
    const isPassedOver = first === lineage && mode.passesFirstRunOver
    const claim = isPassedOver ? { places: [], held, taken, passedOver: places.length } : { places, held, taken }
    if (mode.onlyLooks || (mode.needsAll && taken > 0)) return claim

    const row = database.get<{ key: number }>(
      `INSERT INTO state_lists VALUES (@known, @workspace, @workflow, @step, @updated, @first)
      ON CONFLICT DO UPDATE SET step = excluded.step, updated = excluded.updated RETURNING key`,
      {
        ...workflow,
        known: known ?? null,
        first,
        step: JSON.stringify(likenessOf(step, drawing)),
        updated: Date.now(),
      },
    )
    if (mode.forgetsOthers) {
      const sql = 'DELETE FROM state_items WHERE list = ? AND item NOT IN (SELECT value FROM json_each(?))'
      database.run(sql, row?.key, JSON.stringify(keys))
    }
    const holding = isPassedOver ? [null, null] : [run, path]
    for (const place of places)
      database.run('INSERT INTO state_items VALUES (?, ?, ?, ?, ?)', row?.key, keys[place], lineage, ...holding)
    return claim
  }

  /** `drawing` gives the workflow as it is now, whose steps may have been renamed since they last ran. */
  show(workflow: Workflow, drawing?: () => Drawing | undefined): WorkflowState {
    const database = this.#database
    const values = database
      .all<Omit<KeptValue, 'value'> & { kind: StateKind; value: string }>(
        `SELECT kind, name, updated, value FROM state_values WHERE ${OF_WORKFLOW} ORDER BY name`,
        workflow,
      )
      .map((row) => ({ ...row, value: JSON.parse(row.value) as Json }))
    const ofKind = (wanted: StateKind): KeptValue[] =>
      values.flatMap(({ kind, ...kept }) => (kind === wanted ? kept : []))
    const items = this.#listsNamed(workflow, drawing).map(({ key, name }): KeptItems => {
      const sql = 'SELECT holder, count(*) AS count FROM state_items WHERE list = ? GROUP BY holder'
      const counts = database.all<{ holder: string | null; count: number }>(sql, key)
      return {
        name,
        updated: database.get<{ updated: number }>('SELECT updated FROM state_lists WHERE key = ?', key)?.updated ?? 0,
        dealt: counts.find(({ holder }) => holder === null)?.count ?? 0,
        held: counts.flatMap(({ holder, count }) => (holder === null ? [] : { run: holder, count })),
      }
    })
    return { values: ofKind('value'), items, conversations: ofKind('conversation') }
  }

  #listsNamed(workflow: Workflow, drawing?: () => Drawing | undefined): { key: number; name: string }[] {
    const lists = this.#lists(workflow)
    // Reading a long workflow takes a while, and most have no such list.
    const now = lists.length > 0 ? drawing?.() : undefined
    const placed = now && placePins(lists, now)
    return lists.map((list) => ({ key: list.key, name: placed?.get(list) ?? list.step.id }))
  }

  /** All of it, or what has this name. Items that a run under way holds stay its own, or they would be done twice. */
  forget(
    workflow: Workflow,
    drawing?: () => Drawing | undefined,
    only?: { name: string; part?: keyof WorkflowState },
  ): void {
    const database = this.#database
    const takes = (part: keyof WorkflowState): boolean => (only?.part ?? part) === part
    database.write(() => {
      for (const kind of ['value', 'conversation'] as const) {
        const sql = `DELETE FROM state_values WHERE ${OF_WORKFLOW} AND kind = @kind AND name = coalesce(@name, name)`
        if (takes(`${kind}s`)) database.run(sql, { ...workflow, kind, name: only?.name ?? null })
      }
      for (const { key, name } of takes('items') ? this.#listsNamed(workflow, drawing) : []) {
        if (only && only.name !== name) continue
        database.run('DELETE FROM state_items WHERE list = ? AND holder IS NULL', key)
        database.run(
          'DELETE FROM state_lists WHERE key = @key AND NOT EXISTS (SELECT 1 FROM state_items WHERE list = @key)',
          { key },
        )
      }
    })
  }

  /** What a deleted workflow of the new name has left is not this one's. */
  rename(workspace: string, from: string, to: string): void {
    for (const table of ['state_values', 'state_lists']) {
      this.#database.run(`DELETE FROM ${table} WHERE workspace = ? AND workflow = ?`, workspace, to)
      this.#database.run(`UPDATE ${table} SET workflow = ? WHERE workspace = ? AND workflow = ?`, to, workspace, from)
    }
  }
}
