import type { Shape } from '#shared/schema/shape.ts'
import type { Delivery } from '#shared/triggers/hook.ts'
import type { Database } from './database.ts'
import type { TriggerId } from './triggers.ts'

const MOST_KEPT = 20

/** A dialog waits for one request. `text` is the trigger's file as it stands there, which may not be saved yet. */
export interface Listening {
  workspace: string
  text: string
  until: number
}

/** The shape of a request that was listened for. */
export interface Heard {
  time: number
  shape: Shape
}

/** Latest first. Refusals for one reason share an entry, so that a flood of them hides nothing else. */
export function withDelivery(earlier: readonly Delivery[], delivery: Delivery): Delivery[] {
  const same = delivery.isRefused && earlier.find(({ outcome }) => outcome === delivery.outcome)
  const latest = same ? { ...delivery, count: same.count + delivery.count } : delivery
  return [latest, ...earlier.filter((other) => other !== same)].slice(0, MOST_KEPT)
}

const keyOf = (what: 'deliveries' | 'heard', { workspace, name }: TriggerId): string => `${what}:${name}:${workspace}`

/**
 * What has come to the hooks port, as named values, since a trigger that is being set up has no row yet. The process
 * with the port may be another than the window's.
 */
export class Deliveries {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  #get<T>(key: string): T | undefined {
    const row = this.#database.get<{ value: string }>('SELECT value FROM memory WHERE name = ?', key)
    return row && JSON.parse(row.value)
  }

  #set(key: string, value: object | undefined): void {
    if (value) this.#database.run('REPLACE INTO memory VALUES (?, ?)', key, JSON.stringify(value))
    else this.#database.run('DELETE FROM memory WHERE name = ?', key)
  }

  recent(trigger: TriggerId): Delivery[] {
    return this.#get(keyOf('deliveries', trigger)) ?? []
  }

  /** Takes them latest first. */
  add(trigger: TriggerId, deliveries: readonly Delivery[]): void {
    this.#database.write(() =>
      this.#set(keyOf('deliveries', trigger), deliveries.reduceRight(withDelivery, this.recent(trigger))),
    )
  }

  listening(name: string): Listening | undefined {
    const listening = this.#get<Listening>(`listening:${name}`)
    return listening && listening.until > Date.now() ? listening : undefined
  }

  listen(name: string, listening: Listening | undefined): void {
    this.#set(`listening:${name}`, listening)
  }

  heard(trigger: TriggerId): Heard | undefined {
    return this.#get(keyOf('heard', trigger))
  }

  hear(trigger: TriggerId, shape: Shape): void {
    this.#database.write(() => {
      this.#set(keyOf('heard', trigger), { time: Date.now(), shape })
      this.listen(trigger.name, undefined)
    })
  }

  forget(trigger: TriggerId): void {
    for (const what of ['deliveries', 'heard'] as const) this.#set(keyOf(what, trigger), undefined)
  }
}
