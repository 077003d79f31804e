import fs from 'node:fs'
import path from 'node:path'
import { readWithApp } from '#shared/connections/app.ts'
import {
  CONNECTION_FOLDER,
  type ConnectionEntry,
  type ConnectionKind,
  type ConnectionOf,
  type Connections,
  connectionPath,
} from '#shared/connections/connection.ts'
import { type ConnectionFile, readConnectionFile } from '#shared/connections/file.ts'
import { chooseConnection } from '#shared/connections/setting.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { isWorkflowName, NAME_HELP } from '#shared/flow/file/name.ts'
import { readAgentText } from './agent-files.ts'
import { APPS } from './apps.ts'
import { fileCache } from './files.ts'
import { isFolder } from './paths.ts'

const ENDING = /\.ya?ml$/i

/** A file with another spelling of the ending counts, so that it is told of and not passed over. */
export function connectionNames(workspace: string): string[] {
  const folder = path.join(workspace, CONNECTION_FOLDER)
  const files = (isFolder(folder) ? fs.readdirSync(folder) : []).filter((file) => ENDING.test(file) && file[0] !== '.')
  return [...new Set(files.map((file) => file.replace(ENDING, '')))].sort()
}

const unusable = (message: string): ConnectionFile => ({ problems: [{ line: 1, message }] })

const cached = fileCache<ConnectionFile>()

export function loadConnectionFile(workspace: string, name: string): ConnectionFile {
  if (!isWorkflowName(name)) return unusable(`Rename this connection. ${NAME_HELP}`)
  try {
    return cached(path.join(workspace, connectionPath(name)), () => {
      const text = readAgentText(workspace, connectionPath(name))
      if (text === null) return unusable(`Name its file ${name}.yaml.`)
      return readConnectionFile(text, (written) => readWithApp(written, APPS))
    })
  } catch (error) {
    return unusable(messageOf(error))
  }
}

/** Everything that uses a connection gets it from here. */
export function loadConnection(workspace: string, name: string): ConnectionEntry {
  const { connection, problems } = loadConnectionFile(workspace, name)
  if (connection) return { connection }
  return { fault: `${connectionPath(name)}, line ${problems[0]?.line}: ${problems[0]?.message}` }
}

export function loadConnections(workspace: string): Connections {
  return Object.fromEntries(connectionNames(workspace).map((name) => [name, loadConnection(workspace, name)]))
}

export function findConnection<K extends ConnectionKind>(workspace: string, name: string, kind?: K): ConnectionOf[K] {
  const connection = chooseConnection(loadConnections(workspace), name, kind)
  if (typeof connection === 'string') throw new Refusal(connection)
  return connection
}
