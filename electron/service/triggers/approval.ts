import path from 'node:path'
import { WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from '#shared/flow/file/name.ts'
import { triggerPath } from '#shared/triggers/file.ts'
import { isSame, mapValues, own } from '#shared/value.ts'
import type { Store } from '../../store/store.ts'
import type { Approved, TriggerId, TriggerRow } from '../../store/triggers.ts'
import type { Period } from '../../triggers/define.ts'
import { hasAgentsFolder } from '../../workspace/paths.ts'
import { readSettings } from '../../workspace/settings.ts'
import { workflowOfText } from '../../workspace/workflow-files.ts'
import { digestsOf, GONE, textDigest, workflowDigest } from './dependencies.ts'

// Switching a trigger on approves all that it depends on, as that is then. What the app saves is approved too. Any
// other change switches it off.

export function approvalOf(trigger: TriggerId): Approved {
  return mapValues(digestsOf(trigger), (digest) => [digest])
}

/** Settings that do not parse hide the active agent, which is no reason to forget what was approved of it. */
function updated(approved: Approved, now: Approved): Approved {
  try {
    readSettings()
    return now
  } catch {
    return { ...approved, ...now }
  }
}

/** Why the approval no longer holds, or else the approval brought up to date. */
function compareWithApproved(row: TriggerRow): { notice: string } | { approved: Approved } {
  const [approved, now] = [JSON.parse(row.approved) as Approved, digestsOf(row)]
  // What is new has come by an approved change to something else, or is a further tool of an agent.
  const changed = Object.entries(now).find(([place, digest]) => own(approved, place)?.includes(digest) === false)
  if (!changed) {
    const fromNow = (digest: string, place: string): string[] => {
      const known = own(approved, place) ?? [digest]
      return known.slice(known.lastIndexOf(digest))
    }
    return { approved: updated(approved, mapValues(now, fromNow)) }
  }
  const [place, digest] = changed
  const named = place.startsWith(`${WORKFLOW_FOLDER}/`) ? `/${path.basename(place, WORKFLOW_SUFFIX)}` : place
  const subject = place === triggerPath(row.name) ? 'Its file' : named
  return {
    notice:
      digest === GONE
        ? `${subject} was deleted or renamed.`
        : `${subject} was changed outside the app. Look it over, and then switch the worker on again.`,
  }
}

/** Switches a trigger off if its approval no longer holds. Gives its row if it is still on. */
export function review({ database, triggers }: Store, trigger: TriggerId): TriggerRow | undefined {
  const row = triggers.find(trigger)
  // A workspace that was moved, or is on a drive that is unplugged, has not been edited.
  if (!row?.enabled || !hasAgentsFolder(row.workspace)) return undefined
  const found = compareWithApproved(row)
  if ('approved' in found && isSame(found.approved, JSON.parse(row.approved))) return row
  // Again under the lock, since the app may be in the middle of a change of its own.
  return database.write(() => {
    const locked = triggers.find(trigger)
    if (!locked?.enabled) return undefined
    const verdict = compareWithApproved(locked)
    if (!hasAgentsFolder(locked.workspace)) return undefined
    if ('notice' in verdict) triggers.switchOff(locked.key, verdict.notice)
    else triggers.approve(locked.key, verdict.approved)
    return 'notice' in verdict ? undefined : triggers.find(trigger)
  })
}

/** Call this before the app writes a file, so that no process takes the new text for someone else's. */
export function approveDigest(store: Store, workspace: string, place: string, text: string): void {
  const enabled = store.triggers.all(workspace).filter((row) => row.enabled)
  if (enabled.length === 0) return
  store.database.write(() => {
    let digest: string | undefined
    for (const trigger of enabled) {
      // An edit from outside that nobody has noticed yet must not be approved along with this one.
      const row = review(store, trigger)
      const approved: Approved = JSON.parse(row?.approved ?? '{}')
      const known = own(approved, place)
      if (!row || !known) continue
      digest ??= place.endsWith(WORKFLOW_SUFFIX) ? workflowDigest(workflowOfText(text)) : textDigest(text)
      store.triggers.approve(row.key, { ...approved, [place]: [...known, digest] })
    }
  })
}

/** For a write of the app's whose digests cannot be told beforehand. The lock keeps others from judging it half done. */
export function approveWrite(store: Store, workspace: string, write: () => void): void {
  const enabled = store.triggers.all(workspace).filter((row) => row.enabled)
  if (enabled.length === 0) {
    write()
    return
  }
  store.database.write(() => {
    const stillOn = enabled.flatMap((row) => review(store, row) ?? [])
    write()
    for (const row of stillOn) {
      const approved: Approved = JSON.parse(row.approved)
      const withNew = (digest: string, place: string): string[] => {
        const known = own(approved, place)
        return known?.includes(digest) ? known : [digest]
      }
      store.triggers.approve(row.key, updated(approved, mapValues(digestsOf(row), withNew)))
    }
  })
}

/** A rename rewrites the file of a trigger that is off too. That is no edit, which would shorten its backlog. */
export function followRewrite(
  { triggers }: Store,
  workspace: string,
  file: string,
  before: string,
  after: string,
): void {
  for (const { key, name, approved: stored } of triggers.all(workspace)) {
    const [place, approved] = [triggerPath(name), JSON.parse(stored) as Approved]
    if (path.join(workspace, place) === file && approved[place]?.includes(textDigest(before)))
      triggers.approve(key, { ...approved, [place]: [textDigest(after)] })
  }
}

/**
 * When the events came that nobody chose to pass over, for a trigger that is off: up to now if Stepwell switched it
 * off, and up to then if its user did.
 */
export function backlogPeriod(row: TriggerRow): Period {
  const place = triggerPath(row.name)
  const isEdited = !(JSON.parse(row.approved) as Approved)[place]?.includes(digestsOf(row)[place] ?? '')
  // An edit may have widened what starts it, which does not reach back to before the trigger was on.
  return { from: isEdited ? row.since : 0, until: row.notice === null ? (row.noticed ?? 0) : Number.POSITIVE_INFINITY }
}

/** For an undo: switches a trigger back on, where it left off, if all is as it was approved. */
export function approveAgain({ triggers }: Store, row: TriggerRow): void {
  const found = compareWithApproved(row)
  if ('approved' in found) triggers.switchOn(row, found.approved, row.since)
}
