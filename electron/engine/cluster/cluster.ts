import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import {
  ApplicationFailure,
  Client,
  Connection,
  defaultGrpcRetryOptions,
  isGrpcServiceError,
  makeGrpcRetryInterceptor,
  WorkflowExecutionAlreadyStartedError,
  type WorkflowExecutionDescription,
  WorkflowNotFoundError,
  WorkflowUpdateFailedError,
} from '@temporalio/client'
import type { ClusterSettings } from '#shared/cluster.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { trustSystemCertificates } from '../../connectors/certificates.ts'
import { isThisMachine } from '../../connectors/http/addresses.ts'
import { isFolder } from '../../workspace/paths.ts'
import { REGISTER_WORKFLOW, type Rejection, WORKER_WORKFLOW } from './protocol.ts'
import { SharedFolder } from './shared-folder.ts'

const CALL_MS = 10_000
const USUAL_PORT = 7233
const GRPC = { NOT_FOUND: 5, PERMISSION_DENIED: 7, UNAUTHENTICATED: 16 }
const GRPC_CAUSES: Record<number, string> = { 4: 'it took too long', 14: 'no connection could be made' }

/** How long a runner that has died can hold up a workflow's next step. */
export const WORKFLOW_TASK_TIMEOUT = '4s'

/** What ties a queue to its store and its key. */
type Identity = { store: string; key: string | null }

export function rejectionOf(error: unknown): Rejection | undefined {
  const cause = error instanceof WorkflowUpdateFailedError ? error.cause : undefined
  if (cause instanceof ApplicationFailure) return cause.type as Rejection
  return error instanceof WorkflowNotFoundError ? 'gone' : undefined
}

function grpcErrorIn(error: unknown): { code: number; details: string } | undefined {
  return isGrpcServiceError(error) ? error : error instanceof Error ? grpcErrorIn(error.cause) : undefined
}

/** A connection to one queue: its Temporal server and its store. `settings` has its secrets filled in. */
export class Cluster {
  readonly settings: ClusterSettings
  readonly client: Client
  readonly folder: SharedFolder
  readonly #connection: Connection

  constructor(settings: ClusterSettings) {
    const { address, namespace, queue, store, api_key: apiKey, tls = apiKey !== undefined } = settings
    const whole = /:\d+$/.test(address) ? address : `${address}:${USUAL_PORT}`
    this.settings = { ...settings, address: whole, tls, store: store.replace(/^~/, homedir) }
    if (tls) trustSystemCertificates()
    this.#connection = Connection.lazy({
      address: whole,
      apiKey,
      tls,
      // Its own tries would end with the deadline as their error, and hide the cause.
      interceptors: [makeGrpcRetryInterceptor(defaultGrpcRetryOptions({ maxAttempts: 4 }))],
      channelArgs: {
        'grpc.max_reconnect_backoff_ms': 2000,
        'grpc.enable_http_proxy': Number(!isThisMachine(whole.replace(/^\[|\]?:\d+$/g, ''))),
      },
    })
    this.client = new Client({ connection: this.#connection, namespace })
    const name = `${namespace}.${queue}`
    this.folder = new SharedFolder(path.join(this.settings.store, name), settings.encryption_key, name)
  }

  static async open(settings: ClusterSettings): Promise<Cluster> {
    const cluster = new Cluster(settings)
    try {
      await cluster.check()
      return cluster
    } catch (error) {
      await cluster.close()
      throw error
    }
  }

  get queue(): string {
    return this.settings.queue
  }

  /** Gives up after a while, and fails with the cause in words. */
  async call<T>(work: (client: Client) => Promise<T>, ms = CALL_MS): Promise<T> {
    try {
      return await this.#connection.withDeadline(Date.now() + ms, () => work(this.client))
    } catch (error) {
      throw this.#explained(error)
    }
  }

  /** For a call that may wait for as long as it has to. */
  until<T>(signal: AbortSignal, work: (client: Client) => Promise<T>): Promise<T> {
    return this.#connection.withAbortSignal(signal, () => work(this.client))
  }

  describe(id: string): Promise<WorkflowExecutionDescription | undefined> {
    return this.call(({ workflow }) =>
      workflow
        .getHandle(id)
        .describe()
        .catch((error: unknown) => (error instanceof WorkflowNotFoundError ? undefined : Promise.reject(error))),
    )
  }

  /** False if one with that id is open, or for a run ever was. A worker takes the place of the one before. */
  start(type: string, id: string, state: object, memo: Record<string, unknown>): Promise<boolean> {
    const options = { workflowId: id, taskQueue: this.queue, memo, workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT } as const
    return this.call(({ workflow }) =>
      workflow
        .start(type, {
          ...options,
          args: [state],
          workflowIdReusePolicy: 'run' in memo ? 'REJECT_DUPLICATE' : 'ALLOW_DUPLICATE',
          workflowIdConflictPolicy: type === WORKER_WORKFLOW ? 'TERMINATE_EXISTING' : 'FAIL',
        })
        .then(
          () => true,
          (error: unknown) => (error instanceof WorkflowExecutionAlreadyStartedError ? false : Promise.reject(error)),
        ),
    )
  }

  /** Fails unless the server answers, and this machine has the store and the key that the others have. */
  async check(): Promise<void> {
    const { address, namespace, store } = this.settings
    if (!isFolder(store))
      throw new Refusal(
        `The cluster’s store, ${store}, is no folder on this machine. Mount it, or correct cluster.store.`,
      )
    await this.call(() => this.#connection.workflowService.describeNamespace({ namespace })).catch((error: unknown) => {
      if (grpcErrorIn(error)?.code !== GRPC.NOT_FOUND) throw error
      throw new Refusal(`Temporal at ${address} has no namespace "${namespace}".`)
    })

    const id = `${this.queue}/identity`
    const mine = this.settings.encryption_key === undefined ? null : this.folder.digest('identity')
    const { store: mark, key } = await this.#identity(id, mine)
    const anew = `To begin again with another, and give up the queue’s open runs: temporal workflow terminate -w ${id}`
    if (!(await this.folder.has(`store-${mark}`)))
      throw new Refusal(`${store} is not the store that the queue "${this.queue}" uses. It may not be mounted. ${anew}`)
    if (key === mine) return
    const fault =
      key === null
        ? 'has no encryption key, and this machine has one'
        : mine === null
          ? 'is encrypted, and this machine has no key'
          : 'is encrypted with another key than this machine’s'
    throw new Refusal(`The queue "${this.queue}" ${fault}. Correct cluster.encryption_key. ${anew}`)
  }

  /** The first machine to come sets it. */
  async #identity(id: string, key: string | null): Promise<Identity> {
    const found = await this.describe(id)
    if (found?.status.name === 'RUNNING') return found.memo?.identity as Identity
    const identity = { store: randomUUID(), key }
    try {
      fs.mkdirSync(this.folder.root, { recursive: true })
      await this.folder.write(`store-${identity.store}`, '')
    } catch (error) {
      throw new Refusal(`The cluster’s store, ${this.settings.store}, cannot be written: ${messageOf(error)}.`)
    }
    if (await this.start(REGISTER_WORKFLOW, id, { version: 0 }, { identity })) return identity
    await this.folder.remove(`store-${identity.store}`)
    return this.#identity(id, key)
  }

  #explained(error: unknown): unknown {
    const grpc = grpcErrorIn(error)
    const { address, tls, api_key } = this.settings
    if (error instanceof Refusal || rejectionOf(error) || grpc?.code === GRPC.NOT_FOUND) return error
    if (grpc?.code === GRPC.UNAUTHENTICATED || grpc?.code === GRPC.PERMISSION_DENIED)
      return new Refusal(
        `Temporal at ${address} ${api_key ? 'refused the API key' : 'wants an API key'}. Check cluster.api_key and the namespace.`,
      )
    // What it says of a connection that fails is mostly its own state.
    const said = grpc?.details ?? messageOf(error)
    const cause =
      /certificate[\w -]*/i.exec(said)?.[0] ??
      (/ECONNREFUSED/.test(said)
        ? 'nothing is listening there'
        : (GRPC_CAUSES[grpc?.code ?? 0] ?? said.slice(0, 200).replace(/\.?\s*$/, '')))
    return new Refusal(
      `Temporal at ${address} does not answer: ${cause}. Check that it is running, and cluster.address${tls ? '' : ' and cluster.tls'}.`,
      { code: 'cluster_unreachable', details: {} },
    )
  }

  close(): Promise<void> {
    return this.#connection.close()
  }
}
