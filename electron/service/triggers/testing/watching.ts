import { onTestFinished, vi } from 'vitest'
import { SETTLE_MS } from '../../../triggers/watch/folder-watch.ts'
import type { Service } from '../../service.ts'
import { ECHO, TriggerWorkspace } from './trigger-workspace.ts'

export function watching(workflow: object = ECHO): TriggerWorkspace {
  // No look is put off for the time that the one before it took.
  const spy = vi.spyOn(performance, 'now').mockReturnValue(0)
  onTestFinished(() => spy.mockRestore())
  return new TriggerWorkspace({ f: workflow })
}

/** Long enough for whatever has landed to start its run. */
export async function settle(space: TriggerWorkspace, ...services: Service[]): Promise<void> {
  for (const _ of [1, 2]) {
    await Promise.all([space.tick(), ...services.map((service) => space.tick(service))])
    await space.finish()
    space.clock.pass(SETTLE_MS)
  }
}

export function inputs(space: TriggerWorkspace): string[] {
  return space.runs.map(({ input }) => input).sort()
}
