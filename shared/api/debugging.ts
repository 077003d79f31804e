import { z } from 'zod'
import type { Difference, Pair, StepComparison } from '../debug/comparison.ts'
import type { Forecast } from '../debug/forecast.ts'
import { likeness, type Pin } from '../debug/pins.ts'
import type { TestResult } from '../debug/test-file.ts'
import { keysAndValues } from '../schema/schemas.ts'
import { gives, run, text, workflow, workspace } from './call.ts'
import type { RunSummary } from './runs.ts'

export interface RunComparison extends StepComparison {
  runs: Pair<RunSummary>
  /** How the runs' own inputs and endings differ. */
  whole: Difference[]
}

/** "Try with one item": the step that the run goes up to, and the groups around it, run only their first item. */
const oneItem = z.boolean().optional()
const rerun = {
  run,
  from: text.optional(),
  item: z.int().nonnegative().optional(),
  reach: z.enum(['step', 'up-to']).optional(),
  oneItem,
}
const twoRuns = z.tuple([run, run])
const key = z.int()

export const DEBUGGING_CALLS = {
  'reruns.forecast': gives<Forecast>()(rerun),
  /** `agreed` is the warnings that the person was shown. It refuses if there is another by now. */
  'reruns.start': gives<string>()({ ...rerun, agreed: z.array(z.string()) }),
  /** A run from the canvas, which has its pins. With `until` it goes no further than that step. */
  'runs.start': gives<string>()({
    ...workflow,
    input: text,
    inputs: keysAndValues,
    until: text.optional(),
    oneItem,
    trial: z.boolean().optional(),
    cluster: z.boolean().optional(),
  }),
  /** The latest of its workflow that have ended, newest first, and the run itself. */
  'runs.comparable': gives<RunSummary[]>()({ run }),
  'runs.compare': gives<RunComparison>()({ runs: twoRuns }),
  'runs.differences': gives<Difference[]>()({ runs: twoRuns, paths: z.tuple([text.nullable(), text.nullable()]) }),
  'pins.list': gives<Pin[]>()(workflow),
  'pins.add': gives<void>()({ run, path: text, step: likeness }),
  /** Notes what a pin's step looks like after an edit. */
  'pins.move': gives<void>()({ key, step: likeness }),
  'pins.remove': gives<void>()({ key }),
  'tests.list': gives<Pick<TestResult, 'test' | 'file'>[]>()(workflow),
  'tests.run': gives<TestResult[]>()(workflow),
  'tests.save': gives<TestResult>()({ run, test: text.optional() }),
  'tests.delete': gives<void>()({ workspace, name: text, file: text }),
}
