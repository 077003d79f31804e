import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { replay } from '#shared/run/advance.ts'
import type { RunEvent } from '#shared/run/events.ts'
import { hashOf } from '#shared/run/testing/cases.ts'
import { addUsage, knownCost, UNKNOWN_USAGE } from '#shared/run/usage.ts'
import { openStore } from '../../store/store.ts'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'
import { emptyBatch } from './journal.ts'

// Every prompt is a different one, so a reply tells which call it was.
const WORKFLOWS = {
  flow: `nodes:
  - {id: draft, type: agent, instructions: "draft {{ round }}"}
  - {id: gate, type: exclusive}
  - {id: each, type: workflow, workflow: child, for_each: "['a', 'b', 'c']", concurrency: 2, input: "{{ item }}"}
  - {id: never, type: agent, instructions: never}
  - {id: missing, type: read_file, path: none.txt, retry: {attempts: 2, delay: 0s}}
  - {id: pause, type: timer, wait: 1ms}
  - {id: join, type: accumulate}
  - {id: save, type: save_file, path: out.txt}
mode: accept-edits
edges:
  - {from: draft, to: draft, loop: 2}
  - {from: draft, to: gate}
  - {from: gate, to: each, if: It is fine}
  - {from: gate, to: never, default: true}
  - {from: missing, to: pause, error: true}
  - {from: each, to: join}
  - {from: never, to: join}
  - {from: pause, to: join}
  - {from: join, to: save}`,
  child: `nodes: [{id: one, type: agent, instructions: "one {{ input }}"}, {id: two, type: agent, instructions: "two {{ input }}"}]
edges: [{from: one, to: two}]`,
}
const CALLS = 10

const replyTo = (line: string) => `yes ${line}`
const repliesIn = (events: RunEvent[]) =>
  events.flatMap((event) => (event.type === 'recorded' && event.model ? event.value.text : []))

async function wholeRun() {
  const space = new TestWorkspace(WORKFLOWS)
  const model = await space.model(({ line }) => replyTo(line))
  const whole = await space.end(await space.start('flow'))
  expect([whole.status, model.requests.length]).toEqual(['done', CALLS])
  return { space, model, whole, replies: model.requests.map(({ line }) => replyTo(line)).sort() }
}

test('a stored journal cut after any event goes on to the same result, and repeats no call', async () => {
  const { space, model, whole, replies } = await wholeRun()
  const { events } = space.service.runs.follow(whole.run, 0)
  const store = openStore(space.home)
  onTestFinished(() => store.close())

  for (let length = 1; length < events.length; length++) {
    const start = { ...events[0], run: `cut-${length}` }
    const kept = events.slice(1, length)
    const key = store.journals.create(replay([start]))
    store.journals.append(key, replay([start, ...kept]), { ...emptyBatch(1), events: kept })
    store.journals.abandon(key)
    model.requests.length = 0

    const resumed = await space.end(start.run)
    const wasCalling = kept.filter(({ type }) => type === 'model.called').length > repliesIn(kept).length
    const usage = wasCalling ? addUsage(whole.usage, UNKNOWN_USAGE) : whole.usage
    expect([resumed.output, resumed.usage, statuses(resumed)]).toEqual([whole.output, usage, statuses(whole)])
    expect([...repliesIn(kept), ...model.requests.map(({ line }) => replyTo(line))].sort()).toEqual(replies)
  }
})

test('a command killed again and again leaves a whole database, and resumes with no finished call repeated', async () => {
  const { space, model, whole } = await wholeRun()
  const { runs } = space.service
  const latest = () => runs.summaries(space.folder, 'flow', 1)[0].run
  let kills = 0

  for (const seed of [1, 2]) {
    let [args, finished] = [['run', 'flow'], [] as string[]]
    for (let life = 0; ; life++) {
      const { child, ended } = space.spawn(...args)
      const luck = hashOf(`${seed} ${life}.`)
      model.requests.length = 0
      model.script = ({ line }) => {
        // Some milliseconds after a reply, so that the kill falls anywhere in reading, recording and going on.
        if (model.requests.length === 2 + (luck % 3)) setTimeout(() => child.kill('SIGKILL'), (luck >> 4) & 15)
        return replyTo(line)
      }
      const { code } = await ended
      expect(model.requests.filter(({ line }) => finished.includes(replyTo(line)))).toEqual([])
      const database = new Sqlite(space.databaseFile)
      expect(database.pragma('integrity_check', { simple: true })).toBe('ok')
      database.close()
      if (code !== null) break
      kills += 1
      ;[args, finished] = [['resume', latest()], repliesIn(runs.follow(latest(), 0).events)]
    }
    const { status, output, usage } = runs.receipt(latest())
    expect([status, output, knownCost(usage)]).toEqual(['done', whole.output, whole.usage.cost_usd])
    expect(space.read('out.txt')).toBe(whole.output)
  }
  expect(kills).toBeGreaterThan(2)
})
