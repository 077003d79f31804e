// Temporal runs these, in its own sandbox. They are bundled apart, and open histories have to replay on every change.
import {
  ApplicationFailure,
  allHandlersFinished,
  condition,
  defineSignal,
  defineUpdate,
  makeContinueAsNewFunc,
  proxyActivities,
  setHandler,
  upsertMemo,
  workflowInfo,
} from '@temporalio/workflow'
import type {
  Answer,
  Claimed,
  Commit,
  DriveOrder,
  DriveResult,
  Epoch,
  Fullness,
  Heard,
  RegisterState,
  Rejection,
  RunMemo,
  RunState,
  Signal,
  WorkerState,
} from './protocol.ts'

/** Temporal allows a history 2,000 updates. */
const [LONG_UPDATES, FULL_UPDATES] = [1200, 1800]
const LONG_EVENTS = 4000
/** After many refusals, the runner that could take it is most likely busy. */
const [AFTER_REFUSAL_MS, MANY_REFUSALS, AFTER_MANY_MS] = [300, 20, 5000]

/** A runner has the activity for as long as its heart beats. Then another gets it. */
const HELD = {
  startToCloseTimeout: '3650 days',
  heartbeatTimeout: '6s',
  retry: { initialInterval: '200ms', maximumInterval: '2s' },
} as const

/** The items of a list have slots of their own, or the runs that wait for them could take them all. */
function drive(order: DriveOrder): Promise<DriveResult> {
  const { taskQueue, workflowType } = workflowInfo()
  return proxyActivities<{ drive(order: DriveOrder): Promise<DriveResult> }>({
    taskQueue: `${taskQueue}/${workflowType === 'stepwellRun' ? 'runs' : 'items'}`,
    ...HELD,
  }).drive(order)
}

function reject(type: Rejection): never {
  throw ApplicationFailure.nonRetryable(type, type)
}

/** Owns who drives one run, how far its journal is agreed, its timer, and the answers that it has yet to read. */
export async function stepwellRun(given: RunState): Promise<void> {
  const state = { round: 0, signals: [] as Signal[], lastSignal: 0, closedAt: 0, crashes: 0, ...given }
  let [updates, refusals, isDriving] = [0, 0, false]
  /** The attempt that has claimed this round. */
  let owner = 0

  const memo = ({ head, phase, runner, fault }: RunMemo): RunMemo => ({ head, phase, runner, fault })
  function publish(change: Partial<RunState>): void {
    upsertMemo({ run: memo(Object.assign(state, change)) })
  }
  const isOwner = ({ round, attempt }: Epoch): boolean => isDriving && round === state.round && attempt === owner
  const fullness = (): Fullness => (++updates >= FULL_UPDATES ? 'full' : updates >= LONG_UPDATES ? 'long' : 'short')
  function addSignal(signal: Omit<Signal, 'key'>): void {
    state.signals.push({ key: ++state.lastSignal, ...signal })
    if (state.phase === 'waiting') publish({ phase: 'queued' })
  }

  setHandler(
    defineUpdate<Claimed, [Epoch, string]>('claim'),
    ({ attempt }, runner) => {
      fullness()
      if (owner > 0 && owner !== attempt) state.crashes += 1
      owner = attempt
      publish({ runner, phase: state.phase === 'ended' ? 'ended' : 'running' })
      return { head: state.head, signals: state.signals, last: state.lastSignal, crashes: state.crashes }
    },
    {
      validator: ({ round, attempt }, _) =>
        void ((isDriving && round === state.round && attempt >= owner) || reject('stale')),
    },
  )

  setHandler(
    defineUpdate<Fullness, [Commit]>('commit'),
    ({ head, phase, wakeAt, signalsRead, isProgress, closesTasks }) => {
      state.signals = state.signals.filter(({ key }) => !signalsRead.includes(key))
      if (isProgress) state.crashes = 0
      if (closesTasks) state.closedAt = head.length
      publish({ head, wakeAt, phase: phase === 'waiting' && state.signals.length > 0 ? 'queued' : phase })
      return fullness()
    },
    {
      validator({ epoch, head, signalsRead, closesTasks, firesTimer }) {
        if (!isOwner(epoch) || head.length < state.head.length) reject('stale')
        // An answer that was accepted before its deadline wins, so the run goes on from its last commit and reads that first.
        if (firesTimer && closesTasks && state.signals.some(({ key, task }) => task && !signalsRead.includes(key)))
          reject('stale')
      },
    },
  )

  setHandler(
    defineUpdate<Heard, [Epoch, number]>('listen'),
    async (epoch, after) => {
      fullness()
      await condition(() => state.lastSignal > after || !isOwner(epoch))
      return { signals: isOwner(epoch) ? state.signals.filter(({ key }) => key > after) : [], last: state.lastSignal }
    },
    { validator: (epoch, _) => void (isOwner(epoch) || reject('stale')) },
  )

  setHandler(
    defineUpdate<void, [Answer]>('answer'),
    ({ task, body }) => {
      fullness()
      addSignal({ task, body })
    },
    {
      // The client has seen the task open in the journal. That holds if no task has been closed since.
      validator({ task, deadline, seen }) {
        if (state.phase === 'ended' || state.signals.some((signal) => (signal.task ?? task) === task)) reject('gone')
        if (seen < state.closedAt) reject('behind')
        if (deadline !== undefined && deadline <= Date.now()) reject('late')
      },
    },
  )

  setHandler(defineSignal('stop'), () => {
    if (state.signals.every(({ task }) => task)) addSignal({})
  })

  for (;;) {
    if (state.phase === 'waiting') {
      const isCalled = (): boolean => state.signals.length > 0
      await (state.wakeAt === undefined
        ? condition(isCalled)
        : condition(isCalled, Math.max(1, state.wakeAt - Date.now())))
    }
    await condition(allHandlersFinished)
    if (state.phase === 'waiting' || state.phase === 'running') publish({ phase: 'queued' })
    if (updates >= LONG_UPDATES || workflowInfo().historyLength >= LONG_EVENTS)
      return makeContinueAsNewFunc<typeof stepwellRun>({ memo: { run: memo(state) } })(state)

    ;[owner, isDriving] = [0, true]
    const { refused, fault } = await drive({
      run: workflowInfo().workflowId,
      round: ++state.round,
      refusals,
    })
    isDriving = false
    if (fault) publish({ phase: 'ended', fault })
    if (state.phase === 'ended') return condition(allHandlersFinished)
    refusals = refused ? refusals + 1 : 0
    if (refused) await condition(() => false, refusals < MANY_REFUSALS ? AFTER_REFUSAL_MS : AFTER_MANY_MS)
  }
}

export const stepwellItem = (given: RunState): Promise<void> => stepwellRun(given)

/** Is open for as long as a worker is on. One that polls is with one runner at a time. */
export async function stepwellWorker(state: WorkerState): Promise<void> {
  const { watch } = proxyActivities<{ watch(name: string): Promise<void> }>({
    ...HELD,
    taskQueue: `${workflowInfo().taskQueue}/workers`,
  })
  await condition(() => state.isWatched)
  while (workflowInfo().historyLength < LONG_EVENTS / 4) await watch(state.name)
  await makeContinueAsNewFunc<typeof stepwellWorker>({ memo: { worker: state.worker } })(state)
}

/** One value that the machines agree on. A swap succeeds only for whoever has seen the latest version. */
export async function stepwellRegister(given: RegisterState): Promise<void> {
  let state = given
  setHandler(
    defineUpdate<void, [RegisterState]>('swap'),
    (next) => {
      state = next
      upsertMemo({ register: state })
    },
    { validator: ({ version }) => void (version === state.version + 1 || reject('behind')) },
  )
  await condition(() => workflowInfo().historyLength >= LONG_EVENTS / 4)
  await makeContinueAsNewFunc<typeof stepwellRegister>({ memo: { register: state } })(state)
}
