import type { DEBUGGING_CALLS } from '#shared/api/debugging.ts'
import type { Handlers } from '#shared/api.ts'
import { warningsOf } from '#shared/debug/forecast.ts'
import { testFiles } from '../../workspace/test-files.ts'
import type { Debugging } from './debugging.ts'
import { overtaken } from './reruns.ts'
import { deleteTest } from './tests.ts'

export function debuggingCalls(debugging: Debugging): Handlers<keyof typeof DEBUGGING_CALLS> {
  const { pins } = debugging
  return {
    'reruns.forecast': async (request) => (await debugging.prepare({ ...request, origin: 'canvas' })).forecast,
    async 'reruns.start'({ agreed, ...request }) {
      const { forecast, start } = await debugging.prepare({ ...request, origin: 'canvas' })
      if (warningsOf(forecast).some((warning) => !agreed.includes(warning))) throw overtaken()
      return start()
    },
    'runs.start': ({ until, oneItem, ...request }) => debugging.tryOut(request, until, oneItem),
    'runs.comparable': ({ run }) => debugging.comparable(run),
    'runs.compare': ({ runs }) => debugging.compare(runs),
    'runs.differences': ({ runs, paths }) => debugging.differences(runs, paths),

    'pins.list': ({ workspace, name }) => pins.list(workspace, name),
    'pins.add': ({ run, path, step }) => debugging.pin(run, path, step),
    'pins.move': ({ key, step }) => pins.move(key, step),
    'pins.remove': ({ key }) => pins.remove(key),

    'tests.list': ({ workspace, name }) => testFiles(workspace, name),
    'tests.run': ({ workspace, name }) => debugging.runTests(workspace, name),
    'tests.save': ({ run, test }) => debugging.saveTest(run, test),
    'tests.delete': ({ workspace, name, file }) => deleteTest(workspace, name, file),
  }
}
