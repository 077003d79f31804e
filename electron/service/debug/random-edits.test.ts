import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isPlain } from '#shared/flow/file/workflow.ts'
import { cases, hashOf } from '#shared/run/testing/cases.ts'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'

/** A file whose steps and conditions depend on all that came to them, and now and then fail. One `edit` differs. */
function fileOf({ nodes, edges, ...rest }, name, luck, edit?) {
  const number = (key) => hashOf(`${luck} ${name} ${key}${edit === `${name} ${key}` ? '!' : ''}`) % 97
  const size = 'size(incoming.text)'
  // The check allows One way a single link with no condition, and no two with the same.
  const lastResort = (id) => {
    const links = edges.filter(({ from }) => from === id)
    return links.find((link) => link.default) ?? links.find(isPlain)
  }
  const isSpare = (link) =>
    isPlain(link) && nodes.find(({ id }) => id === link.from).type === 'exclusive' && link !== lastResort(link.from)
  return {
    ...rest,
    nodes: nodes.map(({ settings, type, skip_if, for_each, retry: _, rate: __, ...step }) => ({
      ...step,
      ...settings,
      type: type === 'stop' ? 'set' : type,
      skip_if: skip_if && `${size} % 3 == 0`,
      for_each: for_each && '[1, 2]',
      ...((type === 'set' || type === 'stop') && {
        value: `{{ (${size} * 31 + ${for_each ? 'index' : 0} + ${number(step.id)}) * 1000 / ((${size} + ${number(step.id)}) % 13) }}`,
      }),
    })),
    edges: edges.map((link, index) => ({
      ...link,
      when:
        link.when || isSpare(link)
          ? `(size(output.text) + ${number(link.from + link.to)}) % 3 > 0 || ${index} < 0`
          : undefined,
    })),
  }
}

test('after any edit, going on comes out as a fresh run does, runs no more than it said, and makes a test that passes', async () => {
  const space = new TestWorkspace()
  const { debugging } = space.service
  const seen = { reused: 0, done: 0 }
  const ending = (receipt) => (receipt.status === 'done' ? [receipt.output, statuses(receipt)] : receipt.status)
  const property = fc.asyncProperty(cases, fc.nat(), async ({ workflows, luck }, pick) => {
    const write = (edit?) => {
      for (const [name, workflow] of Object.entries(workflows)) space.workflow(name, fileOf(workflow, name, luck, edit))
    }
    const edits = Object.entries(workflows).flatMap(([name, { nodes, edges }]) =>
      [...nodes.map(({ id }) => id), ...edges.filter(({ when }) => when).map(({ from, to }) => from + to)].map(
        (key) => `${name} ${key}`,
      ),
    )
    write()
    let earlier = await space.run('main')
    for (const edit of [edits[pick % edits.length], undefined]) {
      write(edit)
      const { forecast, start } = await debugging.prepare({ run: earlier.run, origin: 'command' })
      earlier = await space.rest(start())
      expect(ending(earlier)).toEqual(ending(await space.run('main')))
      const ran = earlier.steps.filter(
        ({ attempts, items, calls, steps }) => attempts > 0 && !items && !calls && !steps,
      )
      expect(forecast.toRun).toEqual(expect.arrayContaining(ran.map(({ id }) => id)))
      seen.reused += earlier.steps.filter(({ reused }) => reused).length
      seen.done += Number(earlier.status === 'done')
    }
    expect((await debugging.saveTest(earlier.run)).problems).toEqual([])
  })
  await fc.assert(property, { seed: 10, numRuns: 25 })
  expect(Math.min(seen.reused, seen.done)).toBeGreaterThan(10)
})
