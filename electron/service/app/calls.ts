import type { Handlers, SERVICE_CALLS, SettingsState } from '#shared/api.ts'
import { messageOf } from '#shared/errors.ts'
import { writeMcpServer } from '../../connectors/mcp/config-writing.ts'
import { suggestFiles } from '../../workspace/paths.ts'
import { listSecrets, removeSecret, setSecret } from '../../workspace/secrets.ts'
import { readSettings, settingsFile, workspaceKey, workspaceMode } from '../../workspace/settings.ts'
import { clusterCalls } from '../cluster/calls.ts'
import { composeCalls } from '../compose/calls.ts'
import { connectionCalls } from '../connections/calls.ts'
import { debuggingCalls } from '../debug/calls.ts'
import { fileValueCalls } from '../files/calls.ts'
import { importCalls } from '../imports/calls.ts'
import { providerCalls } from '../models/calls.ts'
import { phoneCalls } from '../phone/calls.ts'
import { changeCalls } from '../runs/changes.ts'
import { historyCalls } from '../runs/history.ts'
import { overviewCalls } from '../runs/overview.ts'
import { detailAt } from '../runs/step-values.ts'
import { previewItems } from '../runs/value-previews.ts'
import type { Service } from '../service.ts'
import { triggerCalls } from '../triggers/calls.ts'
import { editingCalls } from '../workflows/calls.ts'
import { versionCalls } from '../workflows/versions.ts'
import { workspaceInfo } from '../workflows/workflows.ts'
import { languageCalls } from './languages.ts'
import { listServers, listTools, mailSignInState, testMail } from './probes.ts'
import { writeFromWindow } from './window-settings.ts'

function settingsState({ approvals }: Service, workspace: string): SettingsState {
  const common = { file: settingsFile(), approvals: approvals.list(workspace) }
  try {
    const { email, ...settings } = readSettings()
    const mail = Object.entries(email).map(([name, { password: _, oauth, ...account }]) => ({
      name,
      ...account,
      oauth: oauth && { ...oauth, client_secret: undefined },
    }))
    const here = { key: workspaceKey(readSettings(), workspace), mode: workspaceMode(readSettings(), workspace) }
    return { ...common, settings, mail, here, problem: null }
  } catch (error) {
    return { ...common, settings: null, here: null, problem: messageOf(error) }
  }
}

export function serviceCalls(service: Service): Handlers<keyof typeof SERVICE_CALLS> {
  const { workspaces, workflows, agentFiles, runs, tasks, approvals } = service
  return {
    'workspaces.list': () => workspaces.list(),
    'workspaces.files': ({ workspace }) => suggestFiles(workspace),

    'workflows.list': ({ workspace }) => workflows.list(workspace),
    'workflows.info': ({ workspace, ...wanted }) => workspaceInfo(workspace, wanted),
    'workflows.read': ({ workspace, name }) => workflows.read(workspace, name),
    'workflows.save': ({ workspace, name, ...draft }) => workflows.save(workspace, name, draft),
    'workflows.keepDraft': ({ workspace, name, ...draft }) => workflows.keepDraft(workspace, name, draft),
    'workflows.create': ({ workspace, name, description, mode, template }) =>
      workflows.create(workspace, name, description, mode, template),
    'workflows.rename': ({ workspace, name, to }) => workflows.rename(workspace, name, to),
    'workflows.duplicate': ({ workspace, name }) => workflows.duplicate(workspace, name),
    'workflows.delete': ({ workspace, name }) => workflows.delete(workspace, name),
    'workflows.restore': ({ workspace, name }) => workflows.restore(workspace, name),

    'agentFiles.list': ({ workspace, kind }) => agentFiles.list(workspace, kind),
    'agentFiles.read': ({ workspace, path }) => agentFiles.read(workspace, path),
    'agentFiles.save': ({ workspace, path, ...draft }) => agentFiles.save(workspace, path, draft),
    'agentFiles.keepDraft': ({ workspace, path, ...draft }) => agentFiles.keepDraft(workspace, path, draft),
    'agentFiles.create': ({ workspace, kind, name, body }) => agentFiles.create(workspace, kind, name, body),
    'agentFiles.delete': ({ workspace, path }) => agentFiles.delete(workspace, path),

    ...editingCalls(service),
    ...versionCalls(service),
    ...service.chats,
    ...changeCalls(runs.changes),
    ...composeCalls(service),
    ...connectionCalls(service),
    ...debuggingCalls(service.debugging),
    ...fileValueCalls(runs),
    ...importCalls(workflows),
    ...languageCalls,
    ...historyCalls(service.history),
    ...overviewCalls(service),
    ...clusterCalls(service.clusters),
    ...phoneCalls(service.phone),
    ...triggerCalls(service.triggers),
    'runs.spend': ({ workspace, since }) => service.spend(workspace, since),
    'runs.stop': ({ run }) => runs.stop(run),
    'runs.list': ({ workspace, name, limit }) => runs.summaries(workspace, name, limit),
    'runs.running': () => runs.running(),
    'runs.underWay': ({ workspace, name }) => runs.underWay(workspace, name),
    'runs.follow': ({ run, after }) => JSON.stringify(runs.follow(run, after)),
    'runs.step': ({ run: id, path }) => {
      const { run, log } = runs.read(id)
      return detailAt(run, path, log)
    },
    'runs.items': ({ run, path, index }) => previewItems(runs.read(run).run, path, index),

    'tasks.count': () => tasks.count(),
    'tasks.list': () => tasks.summaries(),
    'tasks.get': ({ id }) => tasks.shown(id),
    'tasks.keepDraft': ({ id, draft }) => tasks.keepDraft(id, draft),
    'tasks.briefs': ({ ids }) => tasks.briefs(ids),
    'tasks.answerEach': ({ ids, action, asStarted }) => tasks.answerEach(ids, action, asStarted),
    'tasks.answer': ({ id, answer, asStarted }) => tasks.answer(id, answer, asStarted),

    'settings.read': ({ workspace }) => settingsState(service, workspace),
    'settings.set': ({ path, value }) => writeFromWindow(path, value),
    'settings.forgetApproval': ({ workspace, effect }) => approvals.remove(workspace, effect),

    ...providerCalls(),

    'secrets.list': ({ workspace }) => listSecrets(workspace),
    'secrets.set': ({ value, inMemory, ...name }) => setSecret(name, value, inMemory),
    'secrets.remove': (name) => removeSecret(name),

    'servers.list': ({ workspace }) => listServers(workspace),
    'servers.set': ({ workspace, name, server }) =>
      service.triggers.approveWrite(workspace, () => writeMcpServer(workspace, name, server)),
    'servers.tools': ({ workspace, name, command }) => listTools(workspace, name, command),
    'mail.signIn': ({ account }) => mailSignInState(account),
    'mail.test': ({ account }) => testMail(account),
  }
}
