import path from 'node:path'
import { present, Refusal } from '#shared/errors.ts'
import { tidyPath } from '#shared/permissions/effects.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { FileVersion } from '#shared/run/files.ts'
import type { Run } from '#shared/run/state.ts'
import type { Store } from '../../store/store.ts'

// A run that goes on from another must not pass a step off as done whose work was undone, or held back by a trial.

function startOf({ runs, journals }: Store, id: string): RunStart | undefined {
  const row = runs.find(id)
  const [first] = row ? journals.read(row.key, { limit: 1 }) : []
  return first?.type === 'run.started' ? first : undefined
}

/** The paths of those steps. It refuses where they are in a still earlier run, which this one has reused. */
export function toRedo(store: Store, { start, nodes }: Run): string[] {
  for (let later: RunStart | undefined = start; later?.reuses; later = startOf(store, later.reuses.run)) {
    const { run, redoes } = later.reuses
    const redone = new Set(redoes)
    if (store.saves.takenBack(run).some((save) => !redone.has(save.path)))
      throw new Refusal(
        `Run ${start.run} has reused steps of run ${run}, which has been undone since. Go on from that run, or start a new one.`,
      )
  }
  const held = nodes
    .values()
    .flatMap((runNode) => (runNode.kind === 'step' && runNode.isHeldBack ? [runNode.path] : []))
  return [...new Set([...held, ...store.saves.takenBack(start.run).map((save) => save.path)])]
}

/** The files that a run read, as it last knew them. One that an undo has put back is as the run first found it. */
export function filesKnown(store: Store, { start, root }: Run): Record<string, FileVersion> {
  const known = new Map(root.files)
  const nameOf = ({ file }: { file: string }): string => tidyPath(path.relative(start.workspace, file))
  const putBack = new Set(store.saves.takenBack(start.run).map(nameOf))
  for (const [target, version] of Object.entries(start.files ?? {}))
    if (putBack.delete(target)) known.set(target, version)
  for (const event of putBack.size > 0 ? store.journals.read(present(store.runs.find(start.run)).key) : [])
    if (event.type === 'file.noted' && event.did === 'read' && putBack.delete(event.target))
      known.set(event.target, event.version)
  return Object.fromEntries(known)
}
