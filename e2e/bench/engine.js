import { once } from 'node:events'
import path from 'node:path'
import { root } from '../../scripts/setup/project.js'
import { COMMAND, latestRun, launch, MEGABYTE, ours, peer, placeFor, succeed, typical } from './measuring.js'
import { looped } from './shapes.js'
import { figure, table, verdict } from './tables.js'

const NAMES = { chain: 'Chain of', fan: 'Fan-out of', each: 'For each of', large: '1 MB down a chain of' }

/**
 * @param {keyof NAMES} shape
 * @param {number} size
 */
const named = (shape, size) => `${NAMES[shape]} ${size.toLocaleString('en')}`

export async function speed() {
  const rows = [['ms a step', 'LangGraph + SQLite', 'Node-RED', 'Floor', 'Stepwell', 'Target', '', 'Whole command']]
  // A target is at most so many times Node-RED's time, and for the fan-out so many times faster than LangGraph too.
  for (const [shape, size, times, lead] of [
    ['chain', 1000, 1.25],
    ['fan', 200, 1, 8],
    ['each', 10_000, 1],
  ]) {
    const each = (ms) => figure(ms / size)
    const time = async (name, form = shape) => (await peer(name, form, size)).ms
    // LangGraph's long runs take many seconds, which evens out the noise that the others need repeats for.
    const long = shape === 'fan' ? undefined : await time('langgraph')
    const loop = shape === 'each' ? await time('langgraph', 'loop') : undefined
    // By turns, so that a busy moment of the machine falls on all alike.
    const { langgraph, nodeRed, floor, ...us } = await typical(9, async () => ({
      langgraph: long ?? (await time('langgraph')),
      ...(await ours(shape, size)),
      nodeRed: await time('node-red'),
      floor: await time('floor'),
    }))
    const target = Math.min(nodeRed * times, lead ? langgraph / lead : Number.POSITIVE_INFINITY)
    const reasons = [times === 1 ? 'level with Node-RED' : `${times} times Node-RED`, lead && `1/${lead} of LangGraph`]
    rows.push([
      named(shape, size),
      `${each(langgraph)}${loop ? ` (${each(loop)} as a loop)` : ''}`,
      each(nodeRed),
      each(floor),
      each(us.ms),
      `${each(target)}: ${reasons.filter(Boolean).join(', and ')}`,
      verdict(us.ms <= target),
      `${figure(us.wholeMs / 1000)} s`,
    ])
  }
  return table(rows)
}

export async function scale() {
  const rows = [['', 'Measured', 'Target', '']]
  for (const [shape, size] of [
    ['chain', 500],
    ['fan', 200],
    ['each', 10_000],
  ]) {
    const small = await typical(3, () => ours(shape, size))
    const large = await typical(3, () => ours(shape, size * 10))
    const times = `${figure(large.ms / small.ms)} times (${figure(large.ms)} ms against ${figure(small.ms)})`
    const name = named(shape, size * 10)
    rows.push([`${name}, against a tenth of it`, times, '12 times or less', verdict(large.ms <= small.ms * 12)])
    if (shape === 'chain')
      rows.push([name, `ends, in ${figure(large.wholeMs / 1000)} s with its check`, 'no stack overflow', verdict(true)])
    if (shape === 'each')
      rows.push([
        `${name}: peak memory`,
        `${figure(large.peak / MEGABYTE)} MB`,
        'under 500 MB',
        verdict(large.peak < 500 * MEGABYTE),
      ])
  }
  const added = ((await ours('large', 100)).bytes - (await ours('chain', 1)).bytes) / MEGABYTE
  const theirs = (await peer('langgraph', 'large', 100)).bytes / MEGABYTE
  const sizes = `${figure(added)} MB (LangGraph: ${figure(theirs)} MB)`
  rows.push([`${named('large', 100)}: added to the database`, sizes, 'under 3 MB', verdict(added < 3)])
  return table(rows)
}

export async function groups() {
  // By turns, so that a busy moment of the machine falls on all alike.
  const { group, short, long } = await typical(5, async () => ({
    group: (await ours('group', 10_000)).ms / 30_000,
    short: (await ours('chain', 1000)).ms / 1000,
    long: (await ours('chain', 5000)).ms / 5000,
  }))
  const { ms, peak } = await typical(3, () => ours('group', 100_000))
  return table([
    ['A group of three steps', 'Measured', 'Target', ''],
    [
      'Over 10,000 items: ms a step',
      figure(group),
      `no more than a chain: ${figure(short)} in one of 1,000, ${figure(long)} in one of 5,000`,
      verdict(group <= Math.min(short, long)),
    ],
    [
      'Over 100,000 items: peak memory',
      `${figure(peak / MEGABYTE)} MB, in ${figure(ms / 1000)} s`,
      'under 600 MB',
      verdict(peak < 600 * MEGABYTE),
    ],
  ])
}

export async function stop() {
  const rows = [['Ctrl-C in the middle of', 'Until the run has stopped', 'Until the command has left', 'Target', '']]
  for (const [shape, size] of [
    ['chain', 5000],
    ['fan', 2000],
    ['each', 100_000],
    ['large', 100],
  ]) {
    const place = placeFor(shape, size, looped)
    const { child, ended } = launch([...COMMAND, 'run', 'flow'], place)
    // Its first line of progress shows that the steps have begun.
    await once(child.stderr, 'data')
    await new Promise((resolve) => setTimeout(resolve, 700))
    const askedAt = Date.now()
    child.kill('SIGINT')
    await ended
    const leftAt = Date.now()
    const run = await latestRun(place)
    const ms = run.ended - askedAt
    const isMet = run.status === 'stopped' && ms < 1000
    rows.push([named(shape, size), `${ms} ms`, `${leftAt - askedAt} ms`, 'stopped within 1 s', verdict(isMet)])
  }
  return table(rows)
}

export async function startup() {
  const place = placeFor('chain', 1)
  const importing = ['--input-type=module', '-e', 'import "@langchain/langgraph"']
  const measure = async () => ({
    ours: (await succeed([path.join(root, 'scripts/stepwell.js'), 'run', 'flow'], place, process.execPath)).ms,
    direct: (await succeed([COMMAND.at(-1), 'run', 'flow'], place)).ms,
    theirs: (await succeed(importing, {}, process.execPath)).ms,
    theirsDirect: (await succeed(importing)).ms,
  })
  // The first start fills the caches.
  await measure()
  const { ours, direct, theirs, theirsDirect } = await typical(7, measure)
  return table([
    ['Started by', '`stepwell run` on one step', 'Importing LangGraph (the target)', ''],
    [
      `Node ${process.versions.node}, which then starts Electron's Node for us`,
      `${figure(ours)} ms`,
      `${figure(theirs)} ms`,
      verdict(ours <= theirs),
    ],
    ["Electron's Node", `${figure(direct)} ms`, `${figure(theirsDirect)} ms`, verdict(direct <= theirsDirect)],
  ])
}
