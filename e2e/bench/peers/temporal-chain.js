// The workflow of temporal.js, which Temporal bundles.
import { proxyActivities } from '@temporalio/workflow'

const { add } = proxyActivities({ startToCloseTimeout: '1m' })

export async function chain(size) {
  let value = 0
  for (let step = 0; step < size; step++) value = await add(value)
  return value
}
