import { createRequire } from 'node:module'
import path from 'node:path'
import type * as Activity from '@temporalio/activity'
import type * as Worker from '@temporalio/worker'
import { codeOf, Refusal } from '#shared/errors.ts'
import manifest from '../../../package.json' with { type: 'json' }
import { APP_ROOT, homeFolder } from '../../workspace/home.ts'

const NAME = '@temporalio/worker'

/** The build puts the bundle of `workflows.ts` there. */
export const WORKFLOW_BUNDLE = path.join(APP_ROOT, 'out/main/cluster-workflows.js')

/** It has 160 MB of native code, so only a runner's machine installs it: in Stepwell's own folder, or beside Stepwell. */
export function loadWorkerPackage(): typeof Worker & Pick<typeof Activity, 'Context'> {
  const own = path.join(homeFolder(), 'runner')
  const version = manifest.devDependencies[NAME]
  const refuse = (fault: string): Refusal =>
    new Refusal(
      `A runner needs Temporal’s worker, ${fault}. Install it with:\n\n  npm install --ignore-scripts --prefix "${own}" ${NAME}@${version}\n`,
    )
  let file: string
  try {
    file = createRequire(path.join(APP_ROOT, 'package.json')).resolve(`${NAME}/package.json`, {
      paths: [own, APP_ROOT],
    })
  } catch (error) {
    throw codeOf(error) === 'MODULE_NOT_FOUND' ? refuse('which is not installed') : error
  }
  const load = createRequire(file)
  // The bundle of the workflows works only with the version that made it.
  const installed: string = load(file).version
  if (installed !== version) throw refuse(`and ${version} in place of the ${installed} that is installed`)
  return { ...load(path.dirname(file)), Context: load('@temporalio/activity').Context }
}

/** Once in a process, before any runner starts. Signals are ours to handle, and only Temporal's errors are said. */
export function setUpWorkerPackage(say: (message: string) => void): void {
  const { DefaultLogger, Runtime } = loadWorkerPackage()
  Runtime.install({
    shutdownSignals: [],
    logger: new DefaultLogger('ERROR', ({ message }) => say(`Temporal: ${message}`)),
    telemetryOptions: { logging: { filter: 'ERROR', forward: {} } },
  })
}
