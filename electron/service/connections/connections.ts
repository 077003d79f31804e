import fs from 'node:fs'
import type { ConnectionListing, ConnectionSaving, ConnectionTest } from '#shared/api/connections.ts'
import { readWithApp } from '#shared/connections/app.ts'
import { departedFrom, ownSecretApproval, sendingApproval } from '#shared/connections/approvals.ts'
import { type Connection, connectionEffects, connectionPath } from '#shared/connections/connection.ts'
import { secretsOf } from '#shared/connections/setting.ts'
import type { SignInState } from '#shared/connections/sign-in.ts'
import type { ServerTables } from '#shared/connections/tables.ts'
import { messageOf, Refusal, toFailure } from '#shared/errors.ts'
import { isWorkflowName, NAME_HELP } from '#shared/flow/file/name.ts'
import { secretVariable } from '#shared/secrets.ts'
import type { JsonObject } from '#shared/value.ts'
import { connectionSignIn } from '../../connectors/connections/sites.ts'
import type { WebCall } from '../../connectors/http/guard.ts'
import { type Revealed, reveal, spelledOutIn } from '../../connectors/revealing.ts'
import { signInState } from '../../connectors/sign-in/access.ts'
import { moveSignIn, signOut } from '../../connectors/sign-in/kept.ts'
import type { Store } from '../../store/store.ts'
import { readAgentText, writeInWorkspace } from '../../workspace/agent-files.ts'
import { APPS } from '../../workspace/apps.ts'
import {
  connectionNames,
  findConnection,
  loadConnection,
  loadConnectionFile,
} from '../../workspace/connection-files.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { listSecrets, setSecret } from '../../workspace/secrets.ts'
import { readSettings } from '../../workspace/settings.ts'
import { guardOf, patiently } from '../app/probes.ts'
import { renameEverywhere } from '../renaming/renaming.ts'
import { approveWrite } from '../triggers/approval.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'
import { connectionText, withSecretsNamed } from './writing.ts'

const TEST_PATIENCE_MS = 30_000

function scopeOf(workspace: string, key: string): string | undefined {
  return listSecrets(workspace).find(({ name }) => secretVariable(name) === secretVariable(key))?.scope
}

function filledIn(workspace: string, connection: Connection): Promise<Revealed<Connection>> {
  return reveal(connection, spelledOutIn(connection), { workspace, settings: settingsOrDefaults() })
}

async function stateOf(workspace: string, name: string, written: Connection): Promise<SignInState | undefined> {
  if (!connectionSignIn(workspace, name, written)) return undefined
  const { value } = await filledIn(workspace, written).catch(() => ({ value: written }))
  const signIn = connectionSignIn(workspace, name, value)
  return signIn && signInState(signIn)
}

/** A workspace's connections, as Studio and the commands deal with them. */
export class Connections {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  list(workspace: string): Promise<ConnectionListing[]> {
    return Promise.all(
      connectionNames(workspace).map(async (name) => {
        const { connection, fault } = loadConnection(workspace, name)
        return {
          name,
          written: loadConnectionFile(workspace, name).written,
          connection,
          fault,
          signIn: connection && (await stateOf(workspace, name, connection)),
          unsetSecrets: connection ? secretsOf(connection).filter((key) => !scopeOf(workspace, key)) : [],
          unapproved: connection ? this.unapproved(workspace, name, connection) : [],
        }
      }),
    )
  }

  /** What a run would ask about before it sent the connection's secrets. */
  unapproved(workspace: string, name: string, connection = findConnection(workspace, name)): string[] {
    const approved = this.#store.approvals.list(workspace)
    const sending = sendingApproval(name, connection)
    const usersOwn = secretsOf(connection)
      .filter((key) => scopeOf(workspace, key) === 'user')
      .flatMap((key) => connectionEffects(connection).map(({ target }) => ownSecretApproval(key, target)))
    return [
      ...(sending && departedFrom(sending, approved) ? [sending] : []),
      ...usersOwn.filter((approval) => !approved.includes(approval)),
    ]
  }

  approve(workspace: string, name: string, shown: readonly string[]): void {
    const needed = this.unapproved(workspace, name)
    if (needed.some((approval) => !shown.includes(approval)))
      throw new Refusal(`The connection "${name}" has changed. Look at it again.`)
    for (const approval of needed) this.#store.approvals.add(workspace, approval)
  }

  #noteSending(workspace: string, name: string, connection: Connection): void {
    const sending = sendingApproval(name, connection)
    if (sending) this.#store.approvals.add(workspace, sending)
  }

  /** With its secrets filled in, for use outside a run, where nobody can be asked. */
  async reveal(workspace: string, name: string): Promise<Revealed<Connection>> {
    const connection = findConnection(workspace, name)
    const [unapproved] = this.unapproved(workspace, name, connection)
    if (unapproved)
      throw new Refusal(
        `The connection "${name}" would send a secret where it has not gone before: ${unapproved}. If that is right, allow it in Studio › Connections, or with \`stepwell connect ${name} --allow\`.`,
      )
    const revealed = await filledIn(workspace, connection)
    this.#noteSending(workspace, name, connection)
    return revealed
  }

  async test(workspace: string, name: string): Promise<ConnectionTest> {
    const { tryConnection } = await import('./trying.ts')
    return this.#reach(workspace, name, (connection, call) => tryConnection(workspace, name, connection, call))
  }

  async tables(workspace: string, name: string): Promise<ServerTables> {
    const { tablesOf } = await import('./trying.ts')
    return this.#reach(workspace, name, (connection, call) => tablesOf(name, connection, call))
  }

  async #reach<T>(
    workspace: string,
    name: string,
    work: (connection: Connection, call: WebCall) => Promise<T>,
  ): Promise<T> {
    const { value: connection, mask } = await this.reveal(workspace, name)
    const guard = guardOf(readSettings())
    return patiently((signal) => work(connection, { guard, mask, signal }), TEST_PATIENCE_MS).catch(
      (error: unknown) => {
        throw new Refusal(messageOf(error), toFailure(error))
      },
    )
  }

  /** The person has the address before them, so saving approves it, for its secrets and for the workers that are on. */
  async save(
    workspace: string,
    name: string,
    typed: JsonObject,
    { isNew, inMemory }: { isNew: boolean; inMemory: boolean },
  ): Promise<ConnectionSaving> {
    if (!isWorkflowName(name)) throw new Refusal(NAME_HELP)
    if (isNew && connectionNames(workspace).includes(name))
      throw new Refusal(`There is already a connection called ${name}.`)
    const before = isNew ? undefined : loadConnectionFile(workspace, name).written
    const { written, secrets } = withSecretsNamed(workspace, name, { typed, before }, readWithApp(typed, APPS).problems)
    const { connection, problems } = readWithApp(written, APPS)
    if (!connection) return { outcome: 'refused', problems }
    for (const [key, value] of secrets)
      if (!(await setSecret({ key, workspace }, value, inMemory))) return { outcome: 'no_keychain' }
    const earlier = before && { text: readAgentText(workspace, connectionPath(name)) ?? '', written: before }
    approveWrite(this.#store, workspace, () =>
      writeInWorkspace(workspace, connectionPath(name), connectionText(written, earlier)),
    )
    const saved = loadConnection(workspace, name).connection ?? connection
    this.#noteSending(workspace, name, saved)
    return { outcome: 'saved', connection: saved }
  }

  /** All that names it follows, and so do its sign-in and its approvals. Its secrets keep their names. */
  async rename(workspace: string, name: string, to: string): Promise<void> {
    if (to === name) return
    if (!isWorkflowName(to)) throw new Refusal(NAME_HELP)
    const [from, place] = [name, to].map((one) => fileInWorkspace(workspace, connectionPath(one)).file) as [
      string,
      string,
    ]
    if (!fs.existsSync(from)) throw new Refusal(`There is no file ${connectionPath(name)}.`)
    if (connectionNames(workspace).includes(to)) throw new Refusal(`There is already a connection called ${to}.`)
    await moveSignIn({ workspace, kind: 'connection', name }, to, () =>
      renameEverywhere(this.#store, workspace, {
        kind: 'connections',
        from: name,
        to,
        own: { file: from },
        moves: [[from, place]],
      }),
    )
  }

  /** Its sign-in goes with it. Its secrets stay, since others may name them. */
  async remove(workspace: string, name: string): Promise<void> {
    if (!connectionNames(workspace).includes(name)) return
    await signOut({ workspace, kind: 'connection', name })
    for (const place of [connectionPath(name), connectionPath(name).replace(/yaml$/, 'yml')])
      fs.rmSync(fileInWorkspace(workspace, place).file, { force: true })
  }
}
