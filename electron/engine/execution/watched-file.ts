import { hash } from 'node:crypto'
import path from 'node:path'
import { Refusal } from '#shared/errors.ts'
import type { Effect } from '#shared/permissions/effects.ts'
import { triggerOf } from '#shared/run/events.ts'
import { inputOf } from '#shared/run/queries.ts'
import type { Run, StepRun } from '#shared/run/state.ts'
import { versionOnDisk } from '../../workspace/versions.ts'
import type { Job } from './job.ts'

// A run that a file started handles the bytes that landed, or fails. Its input is that file's path.

/** The run's record that it may have changed the file itself. */
const TOUCHED = 'landed:touched'

export function expectedDigest({ start, root }: Run): string | undefined {
  return root.records?.has(TOUCHED) ? undefined : triggerOf(start)?.digest
}

function isLanded({ start }: Run, { target, via }: Pick<Effect, 'target' | 'via'>): boolean {
  return start.input === target || start.input === via
}

function changed({ start }: Run): Refusal {
  return new Refusal(`${start.input} has changed since it started this run. What it holds now gets a run of its own.`)
}

export function refuseOtherBytes(run: Run, place: Pick<Effect, 'target' | 'via'>, bytes: Uint8Array): void {
  const expected = expectedDigest(run)
  if (expected && isLanded(run, place) && hash('sha256', bytes) !== expected) throw changed(run)
}

/** One that has gone is left for whatever opens it to report. */
async function hasChanged(run: Run): Promise<boolean> {
  const expected = expectedDigest(run)
  const version = expected && (await versionOnDisk(path.join(run.start.workspace, run.start.input)))
  return version ? version.digest !== expected : false
}

export async function refuseChangedFile(run: Run, place: Pick<Effect, 'target' | 'via'>): Promise<void> {
  if (isLanded(run, place) && (await hasChanged(run))) throw changed(run)
}

/** Call this once an effect is allowed and about to happen. `call` is an agent's tool call, in words. */
export async function beforeEffect(
  job: Job,
  stepRun: StepRun,
  effect: Effect,
  call: string | undefined,
): Promise<void> {
  const { run, storage } = job.host
  const isProgram = effect.kind === 'script' || effect.kind === 'mcp'
  // A read is checked by its step, through `refuseOtherBytes` or `refuseChangedFile`.
  const writesIt = isLanded(run, effect) && effect.kind === 'write'
  if ((isProgram || writesIt) && (await hasChanged(run))) {
    const given = call ?? `${inputOf(stepRun).text} ${JSON.stringify(stepRun.settings)}`
    if (writesIt || given.includes(run.start.input)) throw changed(run)
    // The change is someone else's, and must not pass for this program's.
    return
  }
  storage.noteWatchEffect(run.start, effect)
  if (expectedDigest(run) && (isProgram || writesIt))
    job.emit({ type: 'recorded', path: run.root.path, name: TOUCHED, value: true })
}
