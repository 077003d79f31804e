import { describe, expect, test } from 'vitest'
import { fakeApp, Raw } from './testing/apps.ts'

/** A sheet that behaves as Google's reference says: a null is skipped, and typed input runs formulas. */
async function sheetOf(grid) {
  const app = await fakeApp('google-sheets', ({ method, path, query, json }) => {
    if (!path.startsWith('/v4/spreadsheets/book1/')) return new Raw(404, '{"error": {"message": "Not found"}}')
    const isRaw = (query.valueInputOption ?? json.valueInputOption) === 'RAW'
    const entered = (cell) => (!isRaw && cell === '=1+1' ? 2 : cell)
    if (method === 'GET') return grid.length > 0 ? { values: path.endsWith('!1:2') ? grid.slice(0, 2) : grid } : {}
    for (const row of json.values ?? []) grid.push(row.map((cell) => entered(cell ?? '')))
    for (const { range, values } of json.data ?? [])
      for (const [at, cell] of values[0].entries())
        if (cell !== null) grid[Number(range.split('!A')[1]) - 1][at] = entered(cell)
    return {}
  })
  const where = { spreadsheet: 'https://docs.google.com/spreadsheets/d/book1/edit?gid=0#gid=0', sheet: "Q1/Bo's" }
  const act = (operation, body, more) => app.act(operation, { ...where, ...(body && { body }) }, more)
  return { ...app, act, writes: () => app.asked.filter(({ method }) => method !== 'GET') }
}

describe('Google Sheets', () => {
  test('rows are records, and no column is lost to a blank or repeated name', async () => {
    const sheet = await sheetOf([['id', '', 'id'], [1, 'x', '007', 'far'], [], [2]])
    expect((await sheet.act('read_rows')).data).toEqual([
      { id: 1, 'column 2': 'x', id_2: '007', 'column 4': 'far' },
      { id: 2, 'column 2': '', id_2: '', 'column 4': '' },
    ])
    expect(sheet.asked[0].path).toBe("/v4/spreadsheets/book1/values/'Q1/Bo''s'")
    expect((await (await sheetOf([])).act('read_rows')).data).toEqual([])
  })

  test('records go under their columns, and text is a formula only when asked', async () => {
    const grid = [['Name', 'Unit Price', 'Note']]
    const sheet = await sheetOf(grid)
    const added = await sheet.act('append_rows', { rows: [{ Note: '=1+1', unit_price: 2.5 }, { Name: '007' }] })
    expect(added.data).toEqual({ added: 2 })
    await sheet.act('append_rows', { rows: { Name: '=1+1' }, as_typed: true })
    expect(grid.slice(1)).toEqual([
      ['', 2.5, '=1+1'],
      ['007', '', ''],
      [2, '', ''],
    ])
    expect(sheet.writes()[0].query.insertDataOption).toBe('INSERT_ROWS')
  })

  test('an empty sheet gets one header, though items are added side by side', async () => {
    const grid = []
    const before = { type: 'set', value: [{ n: 1 }, { n: 2 }, { n: 3 }] }
    const more = { before, for_each: 'incoming.data', concurrency: 3 }
    await (await sheetOf(grid)).act('append_rows', { rows: '{{ item }}' }, more)
    expect([grid[0], grid.slice(1).sort()]).toEqual([['n'], [[1], [2], [3]]])
  })

  test('an update writes only its own cells, in the row that has the key', async () => {
    const grid = [['id', 'state', 'sum'], [7, 'new', '=A2'], [], ['007', 'new', '=A4']]
    const sheet = await sheetOf(grid)
    const rows = [{ id: '007', state: '=1+1' }, { id: '7', state: null }, { id: 9 }]
    const { data } = await sheet.act('update_rows', { key: 'id', rows, skip_missing: true })
    expect(data).toEqual({ updated: 2, missing: [{ id: 9 }] })
    expect(grid.slice(1)).toEqual([[7, '', '=A2'], [], ['007', '=1+1', '=A4']])
  })

  test.each([
    ['append_rows', { rows: { stat: 1 } }, /no column "stat".*"state"/],
    ['update_rows', { key: 'id', rows: [{ id: 1, state: 'x' }, { id: 9 }] }, /No row has the id of \{"id":9\}/],
    ['update_rows', { key: 'id', rows: { id: 2, state: 'x' } }, /2 rows have the id "2", such as rows 3 and 4/],
    ['update_rows', { key: 'id', rows: { state: 'x' } }, /Record 1 has no "id"/],
    ['update_rows', { key: 'key', rows: { id: 1 } }, /no column "key"/],
  ])('%s writes nothing of %j', async (operation, body, reason) => {
    const sheet = await sheetOf([['id', 'state'], [1], [2], [2]])
    expect((await sheet.act(operation, body)).error).toMatch(reason)
    expect(sheet.writes()).toEqual([])
  })

  test('a trial, and an empty list, write nothing', async () => {
    const sheet = await sheetOf([['id']])
    expect((await sheet.act('append_rows', { rows: { id: 1 } }, { trial: true })).status).toBe('done')
    expect((await sheet.act('append_rows', { rows: [] })).data).toEqual({ added: 0 })
    expect(sheet.writes()).toEqual([])
  })
})

describe('Google Drive', () => {
  test('a name cannot change the query, and every page comes', async () => {
    const drive = await fakeApp('google-drive', ({ query }) =>
      query.pageToken ? { files: [{ id: 'b' }] } : { files: [{ id: 'a' }], nextPageToken: 'two' },
    )
    const args = { name: "a\\' or name != '", folder: 'https://drive.google.com/drive/u/0/folders/F1?usp=sharing' }
    expect((await drive.act('find_files', args)).data).toEqual([{ id: 'a' }, { id: 'b' }])
    expect(drive.asked[1].query.q).toBe(
      String.raw`trashed = false and 'F1' in parents and name = 'a\\\' or name != \''`,
    )
    expect((await drive.act('find_files', {}, { all_pages: false })).data).toEqual([{ id: 'a' }])
    for (const name of ['{{ "" }}', '{{ " " }}', '{{ null }}'])
      expect((await drive.act('find_files', { name })).error).toMatch(/"name" is empty, .* would find them all/)
    expect((await drive.act('find_files', { changed_since: '{{ null }}' })).data).toHaveLength(2)
  })

  test('a download has its name, and an upload is its details and then its bytes', async () => {
    const drive = await fakeApp('google-drive', ({ method, path, query }) => {
      if (method === 'POST') return { id: 'new' }
      if (query.alt) return new Raw(200, '%PDF-1', { 'content-type': 'application/pdf' })
      return {
        name: 'Bill.pdf',
        mimeType: path.endsWith('doc') ? 'application/vnd.google-apps.document' : 'application/pdf',
      }
    })
    const before = { type: 'action', connection: 'c', operation: 'download_file', arguments: { file: 'F2' } }
    const body = { file: '{{ incoming.data }}', folder: 'F1' }
    expect((await drive.act('upload_file', { body }, { before })).data).toEqual({ id: 'new' })
    const upload = drive.asked.at(-1)
    const [, boundary] = /^multipart\/related; boundary=(.+)/.exec(upload.headers['content-type'])
    expect(upload.body.split(`--${boundary}`)).toEqual([
      '',
      '\r\nContent-Type: application/json; charset=utf-8\r\n\r\n{"name":"Bill.pdf","parents":["F1"]}\r\n',
      '\r\nContent-Type: application/pdf\r\n\r\n%PDF-1\r\n',
      '--',
    ])
    expect((await drive.act('download_file', { file: 'doc' })).error).toMatch(/Use export_file/)
  })
})

describe('Google Calendar', () => {
  test('an all-day event ends on its last day, and a description is no HTML', async () => {
    const calendar = await fakeApp('google-calendar', ({ json }) => ({ id: 'e', ...json }))
    const body = {
      title: 'Fair',
      start: '2027-01-30',
      end: '2027-01-31',
      description: 'a <b> c',
      guests: 'a@b.example',
    }
    const { data } = await calendar.act('create_event', { body })
    expect(data).toMatchObject({ title: 'Fair', start: '2027-01-30', end: '2027-01-31', guests: ['a@b.example'] })
    expect(calendar.asked[0]).toMatchObject({
      url: '/calendars/primary/events',
      json: { end: { date: '2027-02-01' }, description: 'a &lt;b&gt; c' },
    })
  })

  test('a time with no zone is local, and a change sends only what is given', async () => {
    const calendar = await fakeApp('google-calendar', ({ json }) => ({ id: 'e', ...json }))
    const start = '2027-01-31 09:00'
    await calendar.act('create_event', { body: { title: 'A', start, end: '2027-01-31T23:00+01:00' } })
    await calendar.act('update_event', { event: 'e', notify: true, body: { location: 'Hall' } })
    expect(calendar.asked.map(({ json }) => json)).toEqual([
      {
        summary: 'A',
        start: { dateTime: new Date(2027, 0, 31, 9).toISOString() },
        end: { dateTime: '2027-01-31T22:00:00.000Z' },
      },
      { location: 'Hall' },
    ])
    expect(calendar.asked[1].query).toEqual({ sendUpdates: 'all' })
    expect((await calendar.act('create_event', { body: { title: 'A', start } })).error).toMatch(/both times/)
    expect((await calendar.act('list_events', { from: 'Monday', to: start })).error).toMatch(/"Monday" needs a time/)
  })
})
