import { actionOf } from '#shared/agents/tools.ts'
import type { Connections } from '#shared/connections/connection.ts'
import { chooseConnection } from '#shared/connections/setting.ts'
import { toFailure } from '#shared/errors.ts'
import type { WorkspaceInfo } from '#shared/flow/check/workspace-info.ts'
import { type OperationEntry, operationKey, splitOperationKey } from '#shared/openapi/operation.ts'
import { secretVariable } from '#shared/secrets.ts'
import { type UserSettings, userSettings } from '#shared/settings.ts'
import { mapValues } from '#shared/value.ts'
import { lookUpOperation } from '../../connectors/connections/descriptions.ts'
import { problemText, readMcpConfig } from '../../connectors/mcp/config.ts'
import { listSkills } from '../../connectors/scripts/skills.ts'
import { faultyAgentFiles } from '../../workspace/agent-faults.ts'
import { listAgentFiles } from '../../workspace/agent-files.ts'
import { loadConnections } from '../../workspace/connection-files.ts'
import { listSecrets, reservedSecrets } from '../../workspace/secrets.ts'
import { activeAgent, readSettings } from '../../workspace/settings.ts'

/** For what can go on without them. Settings that do not parse are told of elsewhere, and stop every run. */
export function settingsOrDefaults(): UserSettings {
  try {
    return readSettings()
  } catch {
    return userSettings.parse({})
  }
}

function agentsInfo(workspace: string): Pick<WorkspaceInfo, 'agents' | 'activeAgent' | 'agentActions'> {
  const files = listAgentFiles(workspace, 'agents')
  const actionsIn = (tools: string[] = []): string[] =>
    tools.map(actionOf).flatMap((action) => (action ? operationKey(...action) : []))
  return {
    agents: [...new Set(files.map(({ name }) => name))],
    activeAgent: activeAgent(settingsOrDefaults(), workspace),
    agentActions: Object.fromEntries(files.map(({ name, values }) => [name, actionsIn(values.tools)])),
  }
}

/** What the checker knows of a workspace, but for its workflows, modules and operations. */
export function basicInfo(workspace: string): Omit<WorkspaceInfo, 'workflows' | 'modules' | 'operations'> {
  const settings = settingsOrDefaults()
  const { servers, problems } = readMcpConfig(workspace)
  const secrets = listSecrets(workspace)
  const ownSecrets = secrets.flatMap(({ name, scope }) => (scope === 'workspace' ? secretVariable(name) : []))
  const wholeFile = problems.find(({ server }) => server === undefined)
  return {
    ...agentsInfo(workspace),
    rules: listAgentFiles(workspace, 'rules').map(({ name }) => name),
    faultyFiles: faultyAgentFiles(workspace),
    skills: Object.fromEntries(listSkills(workspace).map(({ name, scripts }) => [name, scripts])),
    connections: loadConnections(workspace),
    servers: {
      ...mapValues(servers, () => null),
      ...Object.fromEntries(
        problems.flatMap((problem) => (problem.server === undefined ? [] : [[problem.server, problemText(problem)]])),
      ),
    },
    ...(wholeFile && { serversFault: problemText(wholeFile) }),
    secrets: {
      set: secrets.map(({ name }) => secretVariable(name)),
      reserved: reservedSecrets(settings).filter((variable) => !ownSecrets.includes(variable)),
    },
    mailAccounts: Object.keys(settings.email),
  }
}

export async function moduleInfo(workspace: string, module: string): Promise<WorkspaceInfo['modules'][string]> {
  const { readSignatures } = await import('../../connectors/functions/signatures.ts')
  try {
    return readSignatures(workspace, module)
  } catch (error) {
    return toFailure(error)
  }
}

export async function operationInfo(workspace: string, connections: Connections, key: string): Promise<OperationEntry> {
  const [name, id] = splitOperationKey(key)
  const connection = chooseConnection(connections, name, 'api')
  if (typeof connection === 'string') return { at: 'connection', fault: connection }
  return lookUpOperation({ workspace, name, connection }, id)
}
