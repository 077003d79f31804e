import { type Alert, alertTitle, failurePlace, nextAlert, placeAtEnd } from '#shared/triggers/bursts.ts'
import { onFailure } from '#shared/triggers/kinds/on-failure.ts'
import type { LoggedFailure } from '#shared/triggers/records.ts'
import type { EventContent } from './context.ts'
import { defineTrigger } from './define.ts'

function contentOf(alert: Alert): EventContent {
  const { run, workflow, step, error, input, subject, worker, count, runs } = alert
  return {
    input: [alertTitle(alert), subject, error].filter(Boolean).join('\n'),
    trigger: { run, workflow, step, error, input, subject, worker, count, runs },
  }
}

export const onFailureTrigger = defineTrigger(onFailure, {
  state: failurePlace,
  // A rename rewrites its list, and must lose no failure.
  stateKey: () => 'failures',
  waiting: 'Failures are waiting.',
  async skipExisting({ state, failures }) {
    return () => state.advance(placeAtEnd(failures))
  },
  async edited({ state, failures }, before) {
    return () => before ?? state.advance(placeAtEnd(failures))
  },
  *poll({ config: { only }, state, failures }) {
    // A worker whose file is gone may have been any workflow's.
    const isListed = ({ workflow }: LoggedFailure): boolean => !only || workflow === null || only.includes(workflow)
    for (let isClaimed = true; isClaimed; ) {
      const { alert, place } = nextAlert(state.value ?? placeAtEnd(failures), failures, isListed)
      if (!alert) return void state.advance(place)
      isClaimed = false
      const claim = (): boolean => {
        isClaimed = state.advance(place)
        return isClaimed
      }
      yield { ...contentOf(alert), claim }
    }
  },
})
