import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { ROOT } from '../support/app.ts'
import { expect, test } from '../support/cluster.ts'

/** The engine's tests of control flow that neither stop the clock nor kill their process. */
const FILES = ['approved-value', 'filling', 'groups', 'loop-limits', 'own-lists']

test('the engine’s own tests of control flow pass on a cluster too', async ({ temporal }) => {
  test.setTimeout(600_000)
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', NO_COLOR: '1', STEPWELL_TEST_TEMPORAL: temporal.address }
  const args = ['node_modules/vitest/vitest.mjs', 'run', ...FILES.map((name) => `engine/execution/${name}.test`)]
  const { stdout } = await promisify(execFile)(process.env.STEPWELL_ELECTRON, args, { cwd: ROOT, env }).catch((error) =>
    Promise.reject(new Error(error.stdout + error.stderr)),
  )
  expect(stdout).toContain(`Test Files  ${FILES.length} passed`)
  const count = temporal.run('workflow', 'count', '--query', "WorkflowType = 'stepwellRun'")
  expect(Number(/Total: (\d+)/.exec(count)[1])).toBeGreaterThan(50)
})
