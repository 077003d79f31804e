// node temporal.js <address> <size>: a plain Temporal workflow, with an activity for each step.
import path from 'node:path'
import { Client } from '@temporalio/client'
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker'

const [address, size] = process.argv.slice(2)
Runtime.install({ logger: new DefaultLogger('ERROR') })
const connection = await NativeConnection.connect({ address })
const taskQueue = 'plain'
const workflowsPath = path.join(import.meta.dirname, 'temporal-chain.js')
const worker = await Worker.create({
  connection,
  taskQueue,
  workflowsPath,
  activities: { add: async (value) => value + 1 },
})
const began = performance.now()
const options = { taskQueue, workflowId: crypto.randomUUID(), args: [Number(size)] }
const result = await worker.runUntil(new Client({ connection }).workflow.execute('chain', options))
console.log(JSON.stringify({ ms: performance.now() - began, result }))
await connection.close()
