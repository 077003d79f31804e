// Bundles the code that Temporal runs in its sandbox. That takes seconds, so the result is kept until its source changes.
import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'

const SOURCE = path.resolve('electron/engine/cluster/workflows.ts')

/** @returns {Promise<string>} */
export async function clusterWorkflows() {
  const inputs = [SOURCE, 'node_modules/@temporalio/worker/package.json'].map((file) => fs.readFileSync(file, 'utf8'))
  const kept = path.resolve('node_modules/.cache', `cluster-workflows-${hash('sha1', inputs.join())}.js`)
  if (!fs.existsSync(kept)) {
    const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker')
    const { code } = await bundleWorkflowCode({ workflowsPath: SOURCE, logger: new DefaultLogger('ERROR') })
    fs.mkdirSync(path.dirname(kept), { recursive: true })
    fs.writeFileSync(kept, code)
  }
  return fs.readFileSync(kept, 'utf8')
}
