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
