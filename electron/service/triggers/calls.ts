import type { TRIGGER_CALLS } from '#shared/api/triggers.ts'
import type { Handlers } from '#shared/api.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import type { Triggers } from './triggers.ts'

export function triggerCalls(triggers: Triggers): Handlers<keyof typeof TRIGGER_CALLS> {
  return {
    'triggers.list': ({ workspace, workflow }) =>
      triggers
        .list(workspace, workflow)
        .map((listing) => ({ ...listing, text: loadTrigger(workspace, listing.name).text })),
    'triggers.save': ({ workspace, name, text, base }) => triggers.save(workspace, name, text, base),
    'triggers.switch': ({ workspace, name, on, skipsBacklog }) =>
      on ? triggers.switchOn(workspace, name, skipsBacklog) : triggers.switchOff(workspace, name),
    'triggers.run': ({ workspace, name }) => triggers.runNow(workspace, name),
    'triggers.backlog': ({ workspace, name }) => triggers.backlog(workspace, name),
    'triggers.deliveries': (trigger) => triggers.hooks.recent(trigger),
    'triggers.listen': ({ text, ...trigger }) => triggers.hooks.listen(trigger, text),
    'triggers.delete': ({ workspace, name }) => triggers.delete(workspace, name),
    'triggers.restore': ({ workspace, name }) => triggers.restore(workspace, name),
  }
}
