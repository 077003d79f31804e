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
  let file: string
  try {
    file = createRequire(path.join(APP_ROOT, 'package.json')).resolve(NAME, { paths: [own, APP_ROOT] })
  } catch (error) {
    if (codeOf(error) !== 'MODULE_NOT_FOUND') throw error
    const install = `npm install --ignore-scripts --prefix "${own}" ${NAME}@${manifest.devDependencies[NAME]}`
    throw new Refusal(`A runner needs Temporal’s worker, which is not installed. Install it with:\n\n  ${install}\n`)
  }
  const load = createRequire(file)
  return { ...load(file), Context: load('@temporalio/activity').Context }
}
