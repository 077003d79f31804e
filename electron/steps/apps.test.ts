import fs from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { appFile } from '../workspace/apps.ts'
import { fakeApp, Raw, TOKEN } from './testing/apps.ts'
import { stored } from './testing/spaces.ts'

describe('Slack', () => {
  const posted = ({ body }) => Object.fromEntries(new URLSearchParams(body))

  test('text mentions nobody and is no markup, unless the step says so', async () => {
    const slack = await fakeApp('slack', () => ({ ok: true, channel: 'C1', ts: '1.000100' }))
    const body = { channel: '#sales', text: '<!channel> *R&D*' }
    expect((await slack.act('post_message', { body })).data).toEqual({ channel: 'C1', ts: '1.000100' })
    await slack.act('post_message', { body: { ...body, format: 'styled', thread_ts: 1_712_345_678.0001 } })
    await slack.act('post_message', { body: { ...body, format: 'raw' } })
    const text = '&lt;!channel&gt; *R&amp;D*'
    expect(slack.asked.map(posted)).toEqual([
      { channel: '#sales', text, mrkdwn: 'false' },
      { channel: '#sales', text, mrkdwn: 'true', thread_ts: '1712345678.000100' },
      { ...body, mrkdwn: 'true' },
    ])
    expect((await slack.act('post_message', { body: { ...body, text: 'x'.repeat(40_001) } })).error).toMatch(/40,000/)
  })

  test('a failure with status 200 fails, and is tried again only if it had no effect', async () => {
    let error = 'not_in_channel'
    const slack = await fakeApp('slack', () => ({ ok: false, error }))
    const post = () =>
      slack.act('post_message', { body: { channel: 'C1', text: 'Hi' } }, { retry: { attempts: 2, delay: '1ms' } })
    expect((await post()).error).toMatch(/not_in_channel\. Invite the app/)
    expect(slack.asked).toHaveLength(2)
    error = 'fatal_error'
    expect((await post()).error).toMatch(/fatal_error/)
    expect(slack.asked).toHaveLength(3)

    error = 'invalid_auth'
    expect((await slack.act('list_channels')).error).toMatch(/"c" failed.*invalid_auth.*Check its credentials/)
    await expect(slack.space.service.connections.test(slack.space.folder, 'c')).rejects.toThrow(/invalid_auth/)
    slack.space.workflow('call', {
      mode: 'bypass',
      nodes: [{ id: 'a', type: 'api_call', connection: 'c', url: '/team.info' }],
    })
    expect((await slack.space.run('call')).status).toBe('failed')
  })

  test('a secret in an argument is sent, and is not kept', async () => {
    const slack = await fakeApp('slack', (asked) => ({ ok: true, channel: posted(asked).channel, ts: '1.0' }))
    vi.stubEnv('STEPWELL_SECRET_ROOM', 'room-90b1c2d3')
    await slack.act('post_message', { body: { channel: '{secrets:room}', text: 'Hi' } })
    expect(posted(slack.asked[0]).channel).toBe('room-90b1c2d3')
    expect(stored(slack.space)).not.toContain('90b1c2d3')
  })

  test('a post cannot ask for pages, by which it would pass for a look-up', async () => {
    const slack = await fakeApp('slack', () => ({ ok: true }))
    const posting = slack.act('post_message', { body: { channel: 'C1', text: 'Hi' } }, { all_pages: true })
    await expect(posting).rejects.toThrow('Only a GET request can fetch pages')
  })

  test('a thread’s first message comes once, though every page begins with it', async () => {
    const slack = await fakeApp('slack', ({ query: { cursor } }) => ({
      ok: true,
      messages: [{ ts: '1.0' }, { ts: cursor ? '3.0' : '2.0' }],
      response_metadata: { next_cursor: cursor ? '' : 'bmV4dA==' },
    }))
    const { data } = await slack.act('list_replies', { channel: 'C1', ts: '1.0' })
    expect(data.map(({ ts }) => ts)).toEqual(['1.0', '2.0', '3.0'])
  })

  test('messages come from every page, as they were typed', async () => {
    const slack = await fakeApp('slack', ({ query: { cursor } }) => ({
      ok: true,
      messages: [{ text: cursor ? '&amp;lt;' : 'a &lt; b' }],
      has_more: !cursor,
      response_metadata: { next_cursor: cursor ? '' : 'bmV4dA==' },
    }))
    const { data } = await slack.act('list_messages', { channel: 'C1', since: '2027-01-31T00:00Z' })
    expect(data).toEqual([{ text: 'a < b' }, { text: '&lt;' }])
    expect(slack.asked[1].query).toEqual({ channel: 'C1', oldest: '1801353600', limit: '200', cursor: 'bmV4dA==' })
  })
})

describe('Telegram', () => {
  test('the token is in the path, and nowhere that is kept, even when a reply repeats it', async () => {
    const bot = await fakeApp('telegram', ({ json, url }) =>
      json.chat_id === '-100'
        ? { ok: true, result: { message_id: 5 } }
        : new Raw(400, JSON.stringify({ ok: false, description: `Bad Request: chat not found at ${url}` })),
    )
    expect((await bot.act('send_message', { body: { chat_id: -100, text: '*a_b' } })).data).toEqual({ message_id: 5 })
    const [{ path, json, headers }] = bot.asked
    expect([path, json, headers.authorization]).toEqual([
      `/bot${TOKEN}/sendMessage`,
      { chat_id: '-100', text: '*a_b' },
      undefined,
    ])
    expect((await bot.act('send_message', { body: { chat_id: 1, text: 'a' } })).error).toMatch(/400.*chat not found/)
    expect(stored(bot.space)).not.toContain('55aa77cc')
  })

  test('a file goes as a part of a form, and chats are listed once each', async () => {
    const chat = { id: 7, type: 'private' }
    const updates = [{ message: { chat } }, { poll: {} }, { my_chat_member: { chat } }]
    const bot = await fakeApp('telegram', ({ method }) => ({ ok: true, result: method === 'GET' ? updates : {} }))
    expect((await bot.act('list_chats')).data).toEqual([chat])
    bot.space.write('a.pdf', '%PDF-1')
    const before = { type: 'read_file', path: 'a.pdf', as: 'file' }
    await bot.act('send_file', { body: { chat_id: 7, document: '{{ incoming.data }}' } }, { before })
    expect(bot.asked[1].body).toMatch(/name="document"; filename="a.pdf".*%PDF-1/s)
  })
})

test('GitHub’s issues come from every page, without the pull requests', async () => {
  const github = await fakeApp('github', ({ query, headers }) =>
    query.page
      ? [{ number: 1 }]
      : new Raw(200, '[{"number": 3}, {"number": 2, "pull_request": {}}]', {
          link: `<http://${headers.host}/repositories/1/issues?page=2>; rel="next"`,
        }),
  )
  const blank = await github.act('list_issues', { owner: 'o', repo: 'r', labels: ['{{ "" }}'] })
  expect(blank.error).toMatch(/"labels" is empty/)
  const { data } = await github.act('list_issues', { owner: 'o', repo: 'r', labels: ['a', 'b'] })
  expect(data).toEqual([{ number: 3 }, { number: 1 }])
  expect(github.asked[0]).toMatchObject({
    url: '/repos/o/r/issues?labels=a,b&per_page=100',
    headers: { 'x-github-api-version': '2022-11-28' },
  })
})

describe('Airtable', () => {
  const table = { base: 'app1', table: 'Leads/2027' }

  test('a value cannot change the formula, and every page comes', async () => {
    const airtable = await fakeApp('airtable', ({ query }) =>
      query.offset ? { records: [{ id: 'b' }] } : { records: [{ id: 'a' }], offset: 'itr1/rec1' },
    )
    const { data } = await airtable.act('list_records', { ...table, field: 'Mail', equals: "\\',TRUE(),'" })
    expect(data).toEqual([{ id: 'a' }, { id: 'b' }])
    expect(airtable.asked[1].url).toMatch(/^\/app1\/Leads%2F2027\?/)
    expect(airtable.asked[1].query).toEqual({
      filterByFormula: String.raw`AND({Mail}&''='\\\',TRUE(),\'')`,
      offset: 'itr1/rec1',
    })
    expect((await airtable.act('list_records', { ...table, field: 'Mail' })).error).toMatch(/together/)
    for (const empty of [{ formula: '' }, { view: '{{ null }}' }, { field: '{{ null }}', equals: '{{ null }}' }])
      expect((await airtable.act('list_records', { ...table, ...empty })).error).toMatch(/would find them all/)
  })

  test('a record is created or updated by its key, and a refusal fails with its reason', async () => {
    const airtable = await fakeApp('airtable', ({ json }) =>
      json.records ? { records: [{ id: 'rec1' }] } : new Raw(422, '{"error": {"type": "UNKNOWN_FIELD_NAME"}}'),
    )
    const fields = { Mail: 'a@b.example' }
    expect((await airtable.act('upsert_record', { ...table, body: { key: 'Mail', fields } })).data).toEqual({
      id: 'rec1',
    })
    expect(airtable.asked[0]).toMatchObject({
      method: 'PATCH',
      json: { performUpsert: { fieldsToMergeOn: ['Mail'] }, records: [{ fields }], typecast: false },
    })
    expect((await airtable.act('create_record', { ...table, body: { fields } })).error).toMatch(/422.*UNKNOWN_FIELD/)
  })
})

describe('Notion', () => {
  const ID = '0123456789abcdef0123456789abcdef'
  const database = `https://www.notion.so/shop/Cafe-${ID}?v=${'f'.repeat(32)}`
  const typed = (values) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { type: Object.keys(value)[0], ...value }]))
  const properties = typed({
    Name: { title: [{ plain_text: 'A ' }, { plain_text: 'lamp' }] },
    State: { status: { name: 'Done' } },
    Kind: { select: null },
    Tags: { multi_select: [{ name: 'a' }] },
    Due: { date: { start: '2027-01-31', end: null } },
    Price: { number: 2.5 },
    Paid: { checkbox: false },
    Total: { formula: { type: 'number', number: 5 } },
    Parts: { relation: [{ id: 'p' }], has_more: true },
  })
  const notionWith = (answer) =>
    fakeApp('notion', (asked) => {
      if (asked.path === '/v1/databases/01234567-89ab-cdef-0123-456789abcdef')
        return { data_sources: [{ id: 'source', name: 'Shop' }] }
      return asked.method === 'GET' ? { properties } : answer(asked)
    })

  test('rows have plain values, and come from every page, in a trial too', async () => {
    const notion = await notionWith(({ json }) =>
      json.start_cursor
        ? { results: [{ id: 'b' }], next_cursor: null, has_more: false }
        : { results: [{ id: 'a', url: 'u', properties }], next_cursor: 'two', has_more: true },
    )
    const filter = { property: 'Paid', checkbox: { equals: false } }
    const { data } = await notion.act('list_rows', { database, body: { filter } }, { trial: true })
    const plain = { Name: 'A lamp', State: 'Done', Kind: null, Tags: ['a'], Due: '2027-01-31', Price: 2.5, Paid: false }
    expect(data).toEqual([
      { id: 'a', url: 'u', cut_short: ['Parts'], properties: { ...plain, Total: 5, Parts: ['p'] } },
      { id: 'b', url: '', cut_short: [], properties: {} },
    ])
    expect(notion.asked[2]).toMatchObject({
      url: '/v1/data_sources/source/query',
      json: { filter, start_cursor: 'two' },
    })
  })

  test('a list that Notion has cut off fails', async () => {
    const request_status = { type: 'incomplete', incomplete_reason: 'query_result_limit_reached' }
    const notion = await notionWith(() => ({ results: [], next_cursor: null, has_more: false, request_status }))
    expect((await notion.act('list_rows', { database })).error).toMatch(/Narrow it/)
  })

  test('plain values get the types of their properties, and long text goes in pieces', async () => {
    const notion = await notionWith(() => ({ id: 'new' }))
    const given = { Name: 7, State: 'Done', Kind: '', Tags: 'a', Due: '2027-01-31', Price: '2.50', Paid: 'TRUE' }
    await notion.act('add_row', { database, body: { properties: given, text: `*a*\n\n${'😀'.repeat(1001)}` } })
    const texts = (...all) => all.map((content) => ({ text: { content } }))
    expect(notion.asked.at(-1).json).toEqual({
      parent: { data_source_id: 'source' },
      properties: {
        Name: { title: texts('7') },
        State: { status: { name: 'Done' } },
        Kind: { select: null },
        Tags: { multi_select: [{ name: 'a' }] },
        Due: { date: { start: '2027-01-31' } },
        Price: { number: 2.5 },
        Paid: { checkbox: true },
      },
      children: [texts('*a*'), texts('😀'.repeat(1000), '😀')].map((rich_text) => ({
        type: 'paragraph',
        paragraph: { rich_text },
      })),
    })
  })

  test.each([
    [{ Nam: 'a' }, /no property "Nam". There are Name, State/],
    [{ Total: 1 }, /"Total" is of the type formula/],
    [{ Paid: 'maybe' }, /"Paid" needs true or false/],
    [{ Price: 'a lot' }, /a lot/],
  ])('%j changes nothing', async (given, reason) => {
    const notion = await notionWith(() => ({ id: 'a' }))
    expect((await notion.act('update_row', { page: ID, body: { properties: given } })).error).toMatch(reason)
    expect(notion.asked.map(({ method }) => method)).toEqual(['GET'])
  })
})

test('a description of one’s own cannot have a recipe', async () => {
  const { space, act, url } = await fakeApp('slack', () => ({}))
  space.write('mine.yaml', fs.readFileSync(appFile('slack')))
  space.write('.agents/connections/c.yaml', `{openapi: mine.yaml, base_url: "${url}"}`)
  await expect(act('list_channels')).rejects.toThrow(/only a ready-made app/)
})
