import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { hasTemplate } from '#shared/expr/template.ts'
import { WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from '#shared/flow/name.ts'
import { behaviourOf, outlineOf } from '#shared/flow/outline.ts'
import { isObject, isSame, mapValues, own } from '#shared/value.ts'
import { workerPath } from '#shared/workers/file.ts'
import { findScript } from '../../connectors/scripts/skills.ts'
import type { Store } from '../../store/store.ts'
import type { Approved, WorkerId, WorkerRow } from '../../store/workers.ts'
import { fileInWorkspace, isFolder } from '../../workspace/paths.ts'
import { loadWorker } from '../../workspace/worker-files.ts'
import { type LoadedWorkflow, loadWorkflow, workflowFile, workflowOfText } from '../../workspace/workflow-files.ts'

// Switching a worker on approves its file, its workflows and their code as they are then. What the app saves is
// approved too. Any other change switches it off.

const GONE = 'gone'
const UNREADABLE = 'unreadable'

export function workflowPath(name: string): string {
  return `${WORKFLOW_FOLDER}/${name}${WORKFLOW_SUFFIX}`
}

/** A checkout may change line ends, and an editor add a mark or a last line break. */
function textDigest(text: string): string {
  return hash('sha256', text.replaceAll('\r\n', '\n').trim())
}

const digests = new WeakMap<LoadedWorkflow, string>()

function workflowDigest(loaded: LoadedWorkflow): string {
  if ('fault' in loaded) return UNREADABLE
  const inOrder = (_key: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value
  const digest =
    digests.get(loaded) ?? hash('sha256', JSON.stringify([loaded.isWhole, behaviourOf(loaded.workflow)], inOrder))
  digests.set(loaded, digest)
  return digest
}

function codeDigest(find: () => string): string {
  try {
    const file = find()
    return fs.statSync(file).isFile() ? textDigest(fs.readFileSync(file, 'utf8')) : UNREADABLE
  } catch {
    return GONE
  }
}

/** The digest of all that a worker depends on, by the path of each. */
function digestsOf({ workspace, name }: WorkerId): Record<string, string> {
  const { text, workflow } = loadWorker(workspace, name)
  const unlessGone = (place: string, digest: () => string): [string, string] => [
    place,
    fs.existsSync(path.join(workspace, place)) ? digest() : GONE,
  ]
  const found = [unlessGone(workerPath(name), () => (text === null ? UNREADABLE : textDigest(text)))]
  const workflows = new Set(workflow === undefined ? [] : [workflow])
  for (const called of workflows) {
    const loaded = /[/\\\0]/.test(called) ? { fault: '' } : loadWorkflow(workflowFile(workspace, called))
    found.push(unlessGone(workflowPath(called), () => workflowDigest(loaded)))
    if ('fault' in loaded) continue
    const { calls, modules, effects } = outlineOf(loaded.workflow)
    for (const next of calls) workflows.add(next)
    for (const module of modules) found.push([module, codeDigest(() => fileInWorkspace(workspace, module).file)])
    for (const { target } of effects.filter(({ kind, target }) => kind === 'script' && !hasTemplate(target))) {
      const [skill = '', script = ''] = target.split('/')
      found.push([`The script ${target}`, codeDigest(() => findScript(workspace, skill, script).file)])
    }
  }
  return Object.fromEntries(found)
}

export function approvalOf(worker: WorkerId): Approved {
  return mapValues(digestsOf(worker), (digest) => [digest])
}

/** Why the approval no longer holds, or else the approval brought up to date. */
function compareWithApproved(row: WorkerRow): { notice: string } | { approved: Approved } {
  const [approved, now] = [JSON.parse(row.approved) as Approved, digestsOf(row)]
  // What is new can only have come by an approved change to something else.
  const changed = Object.entries(now).find(([place, digest]) => own(approved, place)?.includes(digest) === false)
  if (!changed) {
    const fromNow = (digest: string, place: string): string[] => {
      const known = own(approved, place) ?? [digest]
      return known.slice(known.lastIndexOf(digest))
    }
    return { approved: mapValues(now, fromNow) }
  }
  const [place, digest] = changed
  const named = place.startsWith(`${WORKFLOW_FOLDER}/`) ? `/${path.basename(place, WORKFLOW_SUFFIX)}` : place
  const subject = place === workerPath(row.name) ? 'Its file' : named
  return {
    notice:
      digest === GONE
        ? `${subject} was deleted or renamed.`
        : `${subject} was changed outside the app. Look it over, and then switch the worker on again.`,
  }
}

/** Switches a worker off if its approval no longer holds. Gives its row if it is still on. */
export function review({ database, workers }: Store, worker: WorkerId): WorkerRow | undefined {
  const row = workers.find(worker)
  // A workspace on a drive that is unplugged has not been edited.
  if (!row?.enabled || !isFolder(row.workspace)) return undefined
  const found = compareWithApproved(row)
  if ('approved' in found && isSame(found.approved, JSON.parse(row.approved))) return row
  // Again under the lock, since the app may be in the middle of a change of its own.
  return database.write(() => {
    const locked = workers.find(worker)
    if (!locked?.enabled) return undefined
    const verdict = compareWithApproved(locked)
    if ('notice' in verdict) workers.switchOff(locked.key, verdict.notice)
    else workers.approve(locked.key, verdict.approved)
    return 'notice' in verdict ? undefined : workers.find(worker)
  })
}

/** Call this before the app writes a file, so that no process takes the new text for someone else's. */
export function vouchFor(store: Store, workspace: string, place: string, text: string): void {
  const enabled = store.workers.all(workspace).filter((row) => row.enabled)
  if (enabled.length === 0) return
  store.database.write(() => {
    let digest: string | undefined
    for (const worker of enabled) {
      // An edit from outside that nobody has noticed yet must not be approved along with this one.
      const row = review(store, worker)
      const approved: Approved = JSON.parse(row?.approved ?? '{}')
      const known = own(approved, place)
      if (!row || !known) continue
      digest ??= place.endsWith(WORKFLOW_SUFFIX) ? workflowDigest(workflowOfText(text)) : textDigest(text)
      store.workers.approve(row.key, { ...approved, [place]: [...known, digest] })
    }
  })
}

export function reviewAll(store: Store, workspace: string): void {
  for (const row of store.workers.all(workspace)) review(store, row)
}

/** For an undo: switches a worker back on, where it left off, if all is as it was approved. */
export function approveAgain({ workers }: Store, row: WorkerRow): void {
  const found = compareWithApproved(row)
  if ('approved' in found) workers.switchOn(row, found.approved, row.since)
}
