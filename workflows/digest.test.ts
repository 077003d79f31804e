import fs from 'node:fs'
import { expect, test } from 'vitest'
import { startServer } from '../electron/connectors/http/testing/servers.ts'
import { statuses, TestWorkspace } from '../electron/testing/workspace.ts'

const ITEMS = JSON.parse(
  fs.readFileSync(new URL('templates/digest/files/samples/digest-items.json', import.meta.url), 'utf8'),
)

/** The template, with a server that gives the sample items two to a page, and nothing newer. */
async function digest() {
  const space = new TestWorkspace()
  await space.service.workflows.create(space.folder, 'digest', '', 'bypass', 'digest')
  const model = await space.model(() => `Draft ${model.requests.length}`)
  space.settings({ mode: 'bypass', web: { allow_private: true } })
  const site = await startServer(({ url }, response) => {
    const query = new URL(url, site.url).searchParams
    const [page, all] = [Number(query.get('page') ?? 1), query.has('since') ? [] : ITEMS]
    const items = all.slice(page * 2 - 2, page * 2)
    response.end(JSON.stringify({ items, next_page: page * 2 < all.length ? page + 1 : null }))
  })
  const inputs = { items_url: `${site.url}/items`, post_url: `${site.url}/post` }
  const sent = () => site.requests.splice(0).map(({ url, body }) => `${decodeURIComponent(url)} ${body}`.trim())
  return { space, model, sent, run: () => space.run('digest', { inputs }) }
}

const PAGES = ['/items', '/items?page=2', '/items?page=3']

test('every page is summed up, a note gives a new draft, and the next run asks only for what is newer', async () => {
  const { space, model, sent, run } = await digest()
  const first = await run()
  expect(sent()).toEqual(PAGES)
  expect(Date.parse(first.tasks[0].deadline) - Date.parse(first.started)).toBeGreaterThanOrEqual(8 * 3_600_000)

  const second = await space.answer(first.tasks[0], 'revise', { note: 'Lead with the tins' })
  expect(second.tasks).toMatchObject([{ title: 'Post this digest? (Draft 2 of 3)' }])
  for (const told of [...ITEMS.map(({ title }) => title), 'Draft 1', 'Lead with the tins'])
    expect(model.requests[1].prompt).toContain(told)
  expect(await space.answer(second.tasks[0], 'approve')).toMatchObject({ status: 'done', output: 'Draft 2' })
  expect(sent()).toEqual(['/post {"text":"Draft 2"}'])

  expect(await run()).toMatchObject({ status: 'done', quiet: true })
  expect(sent()).toEqual([`/items?since=${first.started}`])
  expect(model.requests).toHaveLength(2)
})

test('a digest that is sent back three times is not posted, and its items come again', async () => {
  const { space, model, sent, run } = await digest()
  let receipt = await run()
  for (const note of ['Shorter', 'Longer', 'No']) receipt = await space.answer(receipt.tasks[0], 'revise', { note })
  expect([receipt.status, model.requests.length, sent()]).toEqual(['failed', 3, PAGES])
  expect([(await run()).status, sent()]).toEqual(['waiting', PAGES])
})

test('a second run does not get the items of one that waits, and they come again if that is stopped', async () => {
  const { space, model, sent, run } = await digest()
  const waiting = await run()
  expect(await run()).toMatchObject({ status: 'done', quiet: true })
  space.service.runs.stop(waiting.run)
  await space.rest(waiting.run)
  await space.answer((await run()).tasks[0], 'approve')
  expect(sent()).toEqual([...PAGES, ...PAGES, ...PAGES, '/post {"text":"Draft 2"}'])
  for (const { title } of ITEMS) expect(model.requests[1].prompt).toContain(title)
})

test('past the deadline nothing is posted', async () => {
  const { space, sent, run } = await digest()
  space.workflow('digest', space.read('.agents/workflows/digest.flow.yaml').replace('timeout: 8h', 'timeout: 20ms'))
  const ended = await space.end((await run()).run)
  expect(ended).toMatchObject({ status: 'failed', error: expect.stringContaining('Nobody answered') })
  expect(sent()).toEqual(PAGES)
})

test('with no addresses it reads the samples and posts nothing', async () => {
  const { space, model } = await digest()
  const ended = await space.answer((await space.run('digest')).tasks[0], 'approve')
  expect(ended).toMatchObject({ status: 'done', output: 'Draft 1' })
  expect(statuses(ended)).toMatchObject({ fetch: 'skipped', post: 'skipped' })
  expect(model.requests[0].prompt).toContain(ITEMS[0].title)
})
