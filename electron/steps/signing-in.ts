import { signInSubject } from '#shared/connections/sign-in.ts'
import { isWithoutEffect, Refusal, toFailure } from '#shared/errors.ts'
import { simpleForm } from '#shared/forms/form.ts'
import type { StepContext } from '#shared/run/context.ts'

/**
 * Does work that uses a sign-in. If there is none that holds, the step waits for the person, and then does the work
 * again. Put it around `record` or `recordOnce`, never inside.
 */
export async function withSignIn<T>(context: StepContext, work: () => Promise<T>): Promise<T> {
  for (let time = 1; ; time += 1) {
    try {
      return await work()
    } catch (error) {
      const failure = toFailure(error)
      if (failure.code !== 'signed_out' || !isWithoutEffect(error)) throw error
      const { reason, ...signIn } = failure.details
      const answer = await context.ask(`sign-in:${time}`, async () => ({
        kind: 'sign_in',
        title: `Sign in to ${signInSubject(signIn)}`,
        note: `${reason} Every run that waits for it goes on once you have signed in, here or with: stepwell connect ${signIn.name}`,
        details: [],
        // The main button is the window's own Sign in.
        form: simpleForm({ retry: 'Try again', fail: 'Fail the waiting steps' }, [], {}, false),
        signIn,
      }))
      if (answer?.action !== 'retry') throw new Refusal(failure.message, failure)
    }
  }
}
