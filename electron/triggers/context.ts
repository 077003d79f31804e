import type { RunFiles } from '#shared/files/access.ts'
import type { FailureLog, Inbox, Miss, Output, SeenFile } from '#shared/triggers/records.ts'
import type { Json, JsonObject } from '#shared/value.ts'
import type { Endpoint } from '../connectors/messengers/requests.ts'

/** A value that is kept in the database. Any number of processes may poll at once, and only one moves it on. */
export interface Stored<T, Next = T> {
  /** As it was when this poll began, or as this poll has moved it. */
  readonly value: T
  /** False if another process got there first, or if `next` is what it holds already. */
  advance(next: Next): boolean
}

/** Which version of each file the trigger has dealt with, by its path in the workspace. */
export interface SeenFiles {
  all(): Map<string, SeenFile>
  find(path: string): SeenFile | undefined
  see(path: string, file: SeenFile): void
  forget(path: string): void
  /** What its own runs have written. */
  outputs(): Output[]
  forgetOutput(key: number): void
}

/** All that a kind of trigger knows of one trigger, and all that it can store. */
export interface TriggerContext<Config = unknown, State = never> {
  workspace: string
  config: Config
  /** Undefined at first, and again after the kind's keys in the file have changed. */
  state: Stored<State | undefined, State>
  /** The moment up to which times are dealt with. Switching the trigger on sets it to now. */
  since: Stored<number>
  files: SeenFiles
  /** The value of a `secretKey`. A Refusal says that it is not set. */
  secret(name: string): Promise<string>
  /** Those of its workspace, but for its own and any that its own have led to. */
  failures: FailureLog
  inbox: Inbox
  /** A connection's address, with its secrets filled in. */
  endpoint(connection: string): Promise<Endpoint>
  /** Whether one of its runs that is running has this value at that field of its `trigger`, such as `chat.id`. */
  isRunning(field: string, value: string | number): boolean
  /** Runs that wait are not counted. */
  countRunning(): number
  addMiss(miss: Miss): void
  transaction<T>(work: () => T): T
}

/** What an event gives its run. */
export interface EventContent {
  /** In place of the file's body. */
  input?: string
  /** What the first steps get as their data. Without it, they get the input if that is JSON. */
  data?: Json
  /** What expressions read as `trigger`. */
  trigger?: JsonObject
  /** Named inputs, over those of the file. */
  inputs?: JsonObject
}

/** Something that is to start one run. */
export interface TriggerEvent extends EventContent {
  /** The rest of the content, for an event that has files. Those that it writes are the run's. */
  load?(files: RunFiles): Promise<EventContent>
  /** Of the file that landed, whose path is the input. */
  digest?: string
  isLate?: boolean
  /** Set it if the event would not be found again after a power cut. */
  isDurable?: boolean
  /** Marks the event as dealt with, in the transaction that stores its run. False if it already was. */
  claim(): boolean
  /** As `claim`, for an event whose run cannot start. Without this the event waits, and the poll is made again. */
  skip?(reason: string): boolean
}

/** The next is asked for once the run of the one before is stored. */
export type TriggerEvents = Iterable<TriggerEvent> | AsyncIterable<TriggerEvent>
