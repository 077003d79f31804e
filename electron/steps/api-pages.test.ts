import { expect, test } from 'vitest'
import { startServer } from '../connectors/http/testing/servers.ts'
import { chain } from './testing/spaces.ts'

const ALL = [1, 2, 3, 4, 5].map((id) => ({ id }))
const from = (start) => ALL.slice(Number(start), Number(start) + 2)
const after = (start) => (Number(start) + 2 < ALL.length ? Number(start) + 2 : null)

/** Runs one step against a server whose `answer` takes the query and gives the body. */
async function fetched(pages, answer, settings = {}) {
  const site = await startServer(({ url }, response) =>
    response.end(JSON.stringify(answer(Object.fromEntries(new URL(url, site.url).searchParams), response))),
  )
  const run = await chain([{ type: 'api_call', url: `${site.url}/items`, pages, ...settings }]).run('flow')
  return { ...run, asked: site.requests.map(({ url }) => url.replace('/items', '')) }
}

const NUMBERED = { type: 'number', parameter: 'page' }
const byNumber = ({ page = 1 }) => from(page * 2 - 2)

test.each([
  [NUMBERED, byNumber, ['', '?page=2', '?page=3', '?page=4']],
  [{ ...NUMBERED, limit: 3 }, byNumber, ['', '?page=2', '?page=3', '?page=4']],
  [
    { type: 'offset', parameter: 'skip', items: 'data.rows' },
    ({ skip = 0 }) => ({ errors: [], data: { rows: from(skip) } }),
    ['', '?skip=2', '?skip=4', '?skip=5'],
  ],
  [
    { type: 'cursor', parameter: 'at', next: 'meta.next' },
    ({ at = 0 }) => ({ rows: from(at), meta: { next: after(at) } }),
    ['', '?at=2', '?at=4'],
  ],
  [
    { type: 'link', next: '@odata.nextLink' },
    ({ at = 0 }) => ({ value: from(at), '@odata.nextLink': after(at) ? `?at=${after(at)}` : undefined }),
    ['', '?at=2', '?at=4'],
  ],
  [
    { type: 'link' },
    ({ at = 0 }, response) => {
      response.setHeader('Link', `</items>; rel="first"${after(at) ? `, </items?at=${after(at)}>; rel="next"` : ''}`)
      return from(at)
    },
    ['', '?at=2', '?at=4'],
  ],
])('%j gives every item once', async (pages, answer, asked) => {
  const run = await fetched(pages, answer)
  expect(run).toMatchObject({ status: 'done', data: { status: 200, body: ALL }, asked })
  expect(JSON.parse(run.output)).toEqual(ALL)
})

test('pages count on from the number in the query, and keep the rest of it', async () => {
  const run = await fetched(NUMBERED, ({ page }) => from(page * 2), { query: { page: 0, q: 'a b' } })
  expect(run.data.body).toEqual(ALL)
  expect(run.asked.slice(0, 2)).toEqual(['?page=0&q=a%20b', '?q=a%20b&page=1'])
})

test('a key that the next link repeats is sent once, as it is', async () => {
  const auth = { type: 'api_key', in: 'query', name: 'key', value: 'a-long-test-key' }
  const answer = ({ at = 0, key }) => ({ rows: from(at), next: after(at) && `?key=${key}&at=${after(at)}` })
  const run = await fetched({ type: 'link', next: 'next' }, answer, { auth })
  expect(run.asked[2]).toBe('?at=4&key=a-long-test-key')
})

test.each([
  [{ ...NUMBERED, limit: 2 }, byNumber, 'more than 2 pages'],
  [{ ...NUMBERED, parameter: 'p' }, byNumber, 'Page 2 is the same as the one before'],
  [{ ...NUMBERED, items: 'row' }, () => ({ rows: ALL }), 'Page 1 has no list "row". Did you mean "rows"?'],
  [NUMBERED, () => ({ rows: ALL, tags: [] }), 'several lists: rows, tags'],
  [{ type: 'link', next: 'next' }, () => ({ rows: ALL, links: { next: '?at=2' } }), 'Did you mean "links.next"?'],
  [NUMBERED, () => 'Sign in first', 'Page 1 is the text'],
  [{ type: 'cursor', parameter: 'at', next: 'next', limit: 3 }, () => ({ rows: [], next: 'x' }), 'more than 3 pages'],
  [{ type: 'cursor', parameter: 'at', next: 'more' }, () => ({ rows: ALL, more: true }), '"more" in the reply is true'],
])('%j fails, and gives no part of the list', async (pages, answer, error) => {
  expect(await fetched(pages, answer)).toMatchObject({ status: 'failed', error: expect.stringContaining(error) })
})

test('a link to another origin is not followed', async () => {
  const other = await startServer((_, response) => response.end('[]'))
  const { error } = await fetched({ type: 'link', next: 'next' }, () => ({ rows: ALL, next: other.url }))
  expect([error, other.requests]).toEqual([expect.stringContaining('pages must stay at'), []])
})

test('only a GET has pages', async () => {
  await expect(fetched(NUMBERED, byNumber, { method: 'POST' })).rejects.toThrow('Only a GET')
})

test('a query value or a header that is null is left out, but the word is not', async () => {
  const site = await startServer((_, response) => response.end())
  const pairs = { since: '{{ run.last_success }}', word: '{{ input }}' }
  await chain([{ type: 'api_call', url: site.url, query: pairs, headers: pairs }]).run('flow', { input: 'null' })
  expect(site.requests).toMatchObject([{ url: '/?word=null', headers: { word: 'null' } }])
  expect(site.requests[0].headers).not.toHaveProperty('since')
})

const LAST_ID = { type: 'last_id', parameter: 'starting_after' }
const likeStripe = ({ starting_after: id = 0 }) => ({ object: 'list', data: from(id), has_more: after(id) !== null })

test('pages follow the last item’s id until the reply says there is no more', async () => {
  const asked = ['', '?starting_after=2', '?starting_after=4']
  expect(await fetched(LAST_ID, likeStripe)).toMatchObject({ data: { body: ALL }, asked })
  expect((await fetched({ ...LAST_ID, id: 'key' }, likeStripe)).error).toContain('has no "key"')
})

/** Answers with `status` past the last page, or from the page `failsAt`. */
const endingWith =
  (status, headers = {}, failsAt = 4) =>
  ({ page = 1 }, response) => {
    response.writeHead(page < failsAt ? 200 : status, headers)
    return page < failsAt ? byNumber({ page }) : { detail: 'Invalid page.' }
  }

test.each([400, 404])('a %i past the last page ends the list, and one before it fails', async (status) => {
  const total = { 'x-wp-totalpages': '3', 'x-wp-total': '5' }
  for (const headers of [{}, total])
    expect((await fetched(NUMBERED, endingWith(status, headers))).data).toMatchObject({ status: 200, body: ALL })
  expect((await fetched(NUMBERED, endingWith(status, total, 3))).error).toContain(`status ${status}`)
  expect((await fetched(NUMBERED, endingWith(status, {}, 1))).error).toContain(`status ${status}`)
})

test('a rate limit is waited out at its page, unless it lasts too long', async () => {
  let times = 0
  const limited = (wait) => (query, response) => {
    if (++times % 2 === 0) response.writeHead(429, { 'retry-after': wait })
    return byNumber(query)
  }
  const asked = ['', '?page=2', '?page=2', '?page=3', '?page=3', '?page=4', '?page=4']
  expect(await fetched(NUMBERED, limited('0.001'))).toMatchObject({ data: { body: ALL }, asked })
  expect((await fetched(NUMBERED, limited('86400'))).error).toContain('status 429')
})

const withHeaders = (headers) => (_, response) => response.writeHead(200, headers) && from(0)

test.each([
  ['"has_more" is true', likeStripe],
  ['"paging.next" leads to', () => ({ results: from(0), paging: { next: { after: '2' } } })],
  ['"nextPageToken" leads to', () => ({ files: from(0), nextPageToken: 'x' })],
  ['"offset" leads to', () => ({ records: from(0), offset: 'itrQ7cW2xNp/recA91kd' })],
  ['"total" is 5', () => ({ issues: from(0), startAt: 0, total: 5 })],
  ['"meta.total_pages" is 3', () => ({ rows: from(0), meta: { total_pages: 3 } })],
  ['its header x-total-count is 5', withHeaders({ 'x-total-count': '5' })],
])('where %s, one page does not pass for the whole', async (sign, answer) => {
  expect((await fetched(undefined, answer)).error).toContain(sign)
  expect((await fetched({ type: 'link' }, answer)).error).toContain(sign)
  expect((await fetched({ type: 'first' }, answer)).status).toBe('done')
})

test('a Link header counts too, unless the step chooses its own page', async () => {
  const answer = withHeaders({ link: '</items?page=2>; rel="next"' })
  expect((await fetched(undefined, answer, { query: { page: 1 } })).error).toContain('Link header')
  expect((await fetched({ type: 'cursor', next: 'at', parameter: 'at' }, answer)).error).toContain('Link header')
  expect((await fetched(undefined, answer, { query: { page: '{{ 0 + 1 }}' } })).status).toBe('done')
})

test('a server that counts from 0 does not lose its second page unnoticed', async () => {
  const answer = ({ page = 0 }) => ({ rows: from(page * 2), total_count: 5 })
  expect((await fetched(NUMBERED, answer)).error).toContain('ended after 3 items')
  expect((await fetched(NUMBERED, answer, { query: { page: 2 } })).data.body).toEqual(from(4))
})

test.each([
  { total: 120, lines: ALL },
  { id: 'in_1', lines: { data: ALL, has_more: true } },
  { today: 'Rain', next: 'Sun' },
  { count: 5, next: null, results: ALL },
  { data: ALL, has_more: false, next_cursor: 'x' },
  { items: [], total_pages: 1, total_count: 0 },
])('%j is a whole reply', async (body) => {
  expect((await fetched(undefined, () => body)).data.body).toEqual(body)
})
