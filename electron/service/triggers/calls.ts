import type { WORKER_CALLS } from '#shared/api/workers.ts'
import type { Handlers } from '#shared/api.ts'
import { loadWorker } from '../../workspace/worker-files.ts'
import type { Workers } from './workers.ts'

export function workerCalls(workers: Workers): Handlers<keyof typeof WORKER_CALLS> {
  return {
    'workers.list': ({ workspace }) =>
      workers.list(workspace).map((listing) => ({ ...listing, text: loadWorker(workspace, listing.name).text })),
    'workers.save': ({ workspace, name, text, base }) => workers.save(workspace, name, text, base),
    'workers.switch': ({ workspace, name, on, skipsBacklog }) =>
      on ? workers.switchOn(workspace, name, skipsBacklog) : workers.switchOff(workspace, name),
    'workers.backlog': ({ workspace, name }) => workers.backlog(workspace, name),
    'workers.delete': ({ workspace, name }) => workers.delete(workspace, name),
    'workers.restore': ({ workspace, name }) => workers.restore(workspace, name),
  }
}
