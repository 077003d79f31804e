import { onTestFinished, vi } from 'vitest'
import type { Service } from '../../service.ts'
import { SETTLE_MS } from '../folder-watch.ts'
import { ECHO, Shift } from './shift.ts'

export function watching(workflow: object = ECHO): Shift {
  // No look is put off for the time that the one before it took.
  const spy = vi.spyOn(performance, 'now').mockReturnValue(0)
  onTestFinished(() => spy.mockRestore())
  return new Shift({ f: workflow })
}

/** Long enough for whatever has landed to start its run. */
export async function settle(shift: Shift, ...services: Service[]): Promise<void> {
  for (const _ of [1, 2]) {
    await Promise.all([shift.round(), ...services.map((service) => shift.round(service))])
    await shift.finish()
    shift.clock.pass(SETTLE_MS)
  }
}

export function inputs(shift: Shift): string[] {
  return shift.runs.map(({ input }) => input).sort()
}
