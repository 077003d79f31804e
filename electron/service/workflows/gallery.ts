import fs from 'node:fs'
import path from 'node:path'
import type { GALLERY_CALLS, SetupItem, TemplateFiles } from '#shared/api/gallery.ts'
import type { Handlers } from '#shared/api.ts'
import { Refusal } from '#shared/errors.ts'
import type { Workflow } from '#shared/flow/file/workflow.ts'
import { effectsOf, outlineOf } from '#shared/flow/graph/outline.ts'
import { splitOperationKey } from '#shared/openapi/operation.ts'
import { asksAModel, connectionsOf } from '#shared/steps/traits.ts'
import { TEMPLATES, type Template } from '#shared/studio.ts'
import { triggerDefinitions } from '#shared/triggers/registry.ts'
import { triggerRuntimes } from '../../triggers/registry.ts'
import { folderOf } from '../../triggers/watch/file-scan.ts'
import { fileFault } from '../../workspace/files.ts'
import { fileInWorkspace, isFolder, refuseIfMissing } from '../../workspace/paths.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { likelyApp } from '../connections/apps.ts'
import type { Service } from '../service.ts'
import { WorkspaceCheck } from './checking.ts'
import { templateFiles } from './templates.ts'
import { settingsOrDefaults } from './workspace-info.ts'

/** Runs, state and workers go by a workflow's name, and a new one must not inherit those of one that was deleted. */
function freeName({ workflows, runs, states, triggers }: Service, workspace: string, base: string): string {
  const taken = new Set(Array.from(workflows.takenNames(workspace), (name) => name.toLowerCase()))
  for (let number = 1; ; number += 1) {
    const name = number === 1 ? base : `${base}-${number}`
    if (taken.has(name)) continue
    const kept = Object.values(states.show(workspace, { name })).flat()
    if ([...kept, ...runs.summaries(workspace, name, 1), ...triggers.list(workspace, name)].length === 0) return name
  }
}

function needsTheUsualModel({ nodes, edges }: Workflow): boolean {
  return nodes.some((step) => asksAModel(step) && !step.settings.model) || edges.some((link) => link.if !== undefined)
}

function folderIn(workspace: string, folder: string): string {
  return path.dirname(fileInWorkspace(workspace, `${folder}/any`).file)
}

function isMissing(workspace: string, folder: string): boolean {
  try {
    return folder !== '' && !isFolder(folderIn(workspace, folder))
  } catch {
    // One outside the workspace is no folder to make.
    return false
  }
}

/** The connections that its steps and workers name, and that are missing or not signed in to. */
async function connectionsLeft(
  { connections }: Service,
  workspace: string,
  workflow: Workflow,
  workers: string[],
): Promise<SetupItem[]> {
  const listings = await connections.list(workspace)
  const actions = outlineOf(workflow).operations.map(splitOperationKey)
  // A trigger that takes a connection has the name of its app.
  const ofWorkers = new Map(
    workers.flatMap((worker) => {
      const { source } = loadTrigger(workspace, worker)
      const named = (source && triggerDefinitions[source.kind].needs?.(source.config).connections) ?? []
      return named.map((name) => [name, source?.kind])
    }),
  )
  const names = new Set([...workflow.nodes.flatMap(connectionsOf), ...ofWorkers.keys()])
  return [...names].flatMap((name): SetupItem[] => {
    const listed = listings.find((one) => one.name === name)
    if (listed) return listed.signIn && listed.signIn.status !== 'signed_in' ? [{ kind: 'sign_in', name }] : []
    const asked = actions.flatMap(([connection, id]) => (connection === name ? id : []))
    return [{ kind: 'connection', name, app: likelyApp(ofWorkers.get(name) ?? name, asked) }]
  })
}

async function setupOf(service: Service, workspace: string, name: string): Promise<SetupItem[]> {
  const check = new WorkspaceCheck(workspace)
  const { workflow, problems } = await check.one({ name })
  if (!workflow) return []
  const effects = workflow.nodes.flatMap((step) => effectsOf(step, check.info))
  const workers = service.triggers.list(workspace, name)
  const secrets = problems.flatMap(({ cause }) => (cause?.code === 'secret_not_set' ? cause.details.name : []))
  const watched = workers.flatMap((worker) => {
    const { source } = loadTrigger(workspace, worker.name)
    return (source && triggerRuntimes[source.kind].folder?.(source.config)) ?? []
  })
  const read = effects.flatMap(({ kind, target }) => (kind === 'read' ? folderOf(target) : []))
  // A step that saves makes its own folder.
  const written = effects.flatMap(({ kind, target }) => (kind === 'write' ? folderOf(target) : []))
  const folders = [...watched, ...read.filter((folder) => !written.includes(folder))]

  const items: SetupItem[] = []
  if (needsTheUsualModel(workflow) && !settingsOrDefaults().model) items.push({ kind: 'model' })
  items.push(
    ...(await connectionsLeft(
      service,
      workspace,
      workflow,
      workers.map((worker) => worker.name),
    )),
  )
  for (const secret of new Set(secrets)) items.push({ kind: 'secret', name: secret })
  if (effects.some(({ kind }) => kind === 'email' || kind === 'mailbox') && check.info.mailAccounts.length === 0)
    items.push({ kind: 'mailbox' })
  for (const folder of new Set(folders)) if (isMissing(workspace, folder)) items.push({ kind: 'folder', name: folder })
  for (const worker of workers) if (!worker.enabled) items.push({ kind: 'worker', name: worker.name })
  return items
}

function makeFolder(workspace: string, folder: string): void {
  refuseIfMissing(workspace)
  const place = folderIn(workspace, folder)
  try {
    fs.mkdirSync(place, { recursive: true })
  } catch (error) {
    throw new Refusal(`The folder ${folder} cannot be made: ${fileFault(error)}.`)
  }
}

export function galleryCalls(service: Service): Handlers<keyof typeof GALLERY_CALLS> {
  return {
    'templates.list': () =>
      Object.fromEntries(TEMPLATES.map(({ value }) => [value, templateFiles(value)])) as Record<
        Template,
        TemplateFiles
      >,
    'workflows.freeName': ({ workspace, template }) => freeName(service, workspace, template ?? 'untitled'),
    'workflows.setup': ({ workspace, name }) => setupOf(service, workspace, name),
    'workspaces.makeFolder': ({ workspace, folder }) => makeFolder(workspace, folder),
  }
}
