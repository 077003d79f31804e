import { createHmac } from 'node:crypto'
import { onTestFinished, vi } from 'vitest'
import { TriggerWorkspace } from '../../service/triggers/testing/trigger-workspace.ts'
import { listenForHooks } from '../hooks/listener.ts'

export const SECRET = 'hook-secret-4f9a+1c'

export const webhook = (verify: string) => `webhook: {verify: ${verify}, secret: "{secrets:hook}"}`

export const inLine = (...nodes) => ({
  nodes,
  edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id })),
})

export const signed = (text: string, secret = SECRET) => createHmac('sha256', secret).update(text).digest('hex')

/** The real service and the real hooks port, with the worker `job` of the workflow `f` on. */
export async function startHooks(
  front: string,
  f: object,
  { secret = SECRET, stallMs = 15_000, replyMs = 60_000 } = {},
) {
  vi.stubEnv('STEPWELL_SECRET_HOOK', secret)
  const space = new TriggerWorkspace({ f })
  await space.enable(front)
  const { hooks } = space.service.triggers
  const { address, close } = await listenForHooks(
    hooks.intake(() => space.folder),
    0,
    { stallMs, replyMs },
  )
  onTestFinished(close)
  return {
    space,
    address,
    post: (body, headers = {}, query = '') => fetch(`${address}/hooks/job${query}`, { method: 'POST', body, headers }),
    withToken: (body = '', headers = {}) =>
      fetch(`${address}/hooks/job`, {
        method: 'POST',
        body,
        headers: { authorization: `Bearer ${secret}`, ...headers },
      }),
    /** Latest first. */
    outcomes: () => hooks.recent({ workspace: space.folder, name: 'job' }).deliveries.map(({ outcome }) => outcome),
    /** How each run began, oldest first. */
    async starts() {
      await space.finish()
      return space.runs.map(({ run }) => space.service.runs.read(run).run.start)
    },
  }
}
