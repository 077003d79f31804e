import { gives, run } from './call.ts'

export interface RunWorkflow {
  text: string
  /** What has become of the file. It is the `same` while it does the same, though its cards may have moved. */
  since: 'same' | 'changed' | 'gone'
}

export const VERSION_CALLS = {
  /** The workflow as it was when the run started. */
  'runs.workflow': gives<RunWorkflow>()({ run }),
}
