import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { loadWorkerPackage, WORKFLOW_BUNDLE } from './worker-package.ts'

// A run that waits on a cluster is an open history, which every later version of workflows.ts has to replay.

const FOLDER = path.join(import.meta.dirname, 'fixtures')

test('the histories that earlier versions left replay, and one that is out of order does not', async () => {
  const { DefaultLogger, Runtime, Worker } = loadWorkerPackage()
  Runtime.install({ logger: new DefaultLogger('ERROR', () => undefined), shutdownSignals: [] })
  const read = (name) => JSON.parse(fs.readFileSync(path.join(FOLDER, name), 'utf8'))
  const stored = fs.readdirSync(FOLDER).map((name) => ({ workflowId: name, history: read(name) }))
  const altered = JSON.parse(JSON.stringify(read('0.1.0-run.json')).replaceAll('"name":"drive"', '"name":"other"'))
  const workflowBundle = { code: fs.readFileSync(WORKFLOW_BUNDLE, 'utf8') }
  const results = await Array.fromAsync(
    Worker.runReplayHistories({ workflowBundle }, [...stored, { workflowId: 'altered', history: altered }]),
  )
  expect(results.flatMap(({ workflowId, error }) => (error ? workflowId : []))).toEqual(['altered'])
})
