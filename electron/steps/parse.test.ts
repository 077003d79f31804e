import fs from 'node:fs'
import path from 'node:path'
import { strToU8, type Zippable, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { receiptMarkdown } from '#shared/run/receipt-text.ts'
import { drawDocument } from '../connectors/documents/read-document.ts'
import { pdfOf } from '../connectors/documents/testing/pdf.ts'
import { startServer } from '../connectors/http/testing/servers.ts'
import { NEVER } from '../connectors/processes/testing/workspace.ts'
import { chain } from './testing/spaces.ts'

const parse = { type: 'parse' }
const FEED = '<rss version="2.0"><channel><item><guid>7</guid><title>News</title></item></channel></rss>'

function reading(name: string, content: string | Uint8Array, settings: object = {}, ...after: object[]) {
  const space = chain([{ type: 'read_file', path: name, ...settings }, ...after])
  space.write(name, content)
  return space
}

describe('parse', () => {
  test.each([
    ['application/rss+xml', FEED, {}, [{ id: '7', title: 'News', link: null, date: null, text: '' }]],
    ['text/xml', '<a b="1"/>', {}, { a: { '@b': '1' } }],
    ['text/csv', 'a\n5', { fields: [{ name: 'a', type: 'number' }] }, [{ a: 5 }]],
    ['text/plain', '<li><b>4</b>', { each: 'li', select: { price: 'b' } }, [{ price: '4' }]],
    ['application/pdf', pdfOf(['One']), { as: 'pages' }, [{ number: 1, text: 'One' }]],
  ])('reads a reply of %s', async (type, body, settings, data) => {
    const site = await startServer((_, response) => response.writeHead(200, { 'content-type': type }).end(body))
    const receipt = await chain([
      { type: 'api_call', url: site.url },
      { ...parse, ...settings },
    ]).run('flow')
    expect([receipt.error, receipt.data]).toEqual([null, data])
  })

  test('reads a picture by OCR, and the receipt says so', async () => {
    const { bytes } = await drawDocument(
      { name: 'a.pdf', bytes: pdfOf(['Total 812.40']) },
      { longestSide: 1500 },
      NEVER,
    )
    const receipt = await reading('a.jpg', bytes, {}, parse).run('flow')
    expect(receipt.output).toBe('Total 812.40')
    expect(receiptMarkdown(receipt)).toContain('b: a.jpg: Read by OCR')
  })

  test('gives a mail’s parts, and its attachments as files', async () => {
    const mail = [
      'From: =?iso-8859-1?q?Ren=E9e?= <renee@a.example>\nTo: a@b.example, Team: c@b.example;\nSubject: Bill',
      'Date: Sun, 31 Jan 2027 10:00:00 +0100\nContent-Type: multipart/mixed; boundary=x\n',
      '--x\nContent-Type: text/html; charset=iso-8859-1\n\n<p>Voilà <b>it</b>',
      '--x\nContent-Type: text/csv\nContent-Disposition: attachment; filename="../bill.csv"\n\ntotal\n5',
      '--x--',
    ].join('\n')
    const attached = { ...parse, input: '{{ incoming.data.attachments[0] }}' }
    const { steps, data } = await reading('a.eml', Buffer.from(mail, 'latin1'), { as: 'mail' }, attached).run('flow')
    expect(steps[0]?.data).toMatchObject({
      from: 'renee@a.example',
      from_name: 'Renée',
      to: ['a@b.example', 'c@b.example'],
      subject: 'Bill',
      date: '2027-01-31T09:00:00Z',
      text: 'Voilà **it**',
      attachments: [{ name: 'bill.csv', type: 'text/csv' }],
    })
    expect(data).toEqual([{ total: '5' }])
  })

  test.each([
    ['a.txt', 'Hello', {}, 'nothing says what kind. Set "as"'],
    ['a.pdf', pdfOf(['One']), { as: 'pages' }, 'set its "as" to file'],
    ['a.png', pdfOf(['One']), {}, 'a.png is not a picture, but a .pdf file'],
    ['a.pptx', 'x\0', {}, 'of a kind that Stepwell cannot read'],
    ['a.zip', zipSync({ 'a.txt': strToU8('a') }), {}, 'repeat the step for each'],
  ])('after %s, says what is wrong', async (name, content, settings, message) => {
    expect((await reading(name, content, {}, { ...parse, ...settings }).run('flow')).error).toContain(message)
  })

  test.each([
    [{ as: 'feed', each: 'li' }, '"each" picks parts of a web page'],
    [{ select: { price: '' } }, 'Give "price" a CSS selector'],
    [{ as: 'xml', fields: [{ name: 'a' }] }, '"fields" types the columns'],
  ])('%j does not pass the check', async (settings, message) => {
    await expect(chain([{ ...parse, ...settings }]).run('flow')).rejects.toThrow(message)
  })
})

test('a changed selector is tried on the page that an earlier run fetched, and a saved test needs no bytes', async () => {
  const space = reading('a.html', '<b>1</b><i>2</i>', { as: 'file' }, { ...parse, each: 'b' })
  const { debugging } = space.service
  const { run } = await space.run('flow')
  await debugging.saveTest(run, 'one')
  fs.rmSync(path.join(space.folder, 'a.html'))
  expect(await debugging.runTests(space.folder, 'flow')).toMatchObject([{ problems: [] }])

  const nodes = [
    { id: 'a', type: 'read_file', path: 'a.html', as: 'file' },
    { id: 'b', ...parse, each: 'i' },
  ]
  space.workflow('flow', { mode: 'bypass', nodes, edges: [{ from: 'a', to: 'b' }] })
  const again = await space.rest((await debugging.prepare({ run, origin: 'command' })).start())
  expect([again.steps.map(({ reused }) => reused), again.data]).toEqual([[true, false], ['2']])
  expect((await debugging.runTests(space.folder, 'flow'))[0]?.problems).not.toEqual([])
})

describe('read_file', () => {
  test('gives a page as it is, unless it is asked for more', async () => {
    const page = '<h1>Hi</h1>'
    expect((await reading('a.html', page).run('flow')).output).toBe(page)
    expect((await reading('a.html', page, { as: 'html' }).run('flow')).output).toBe('# Hi')
    expect((await reading('a.html', page, { as: 'file' }, parse).run('flow')).output).toBe('# Hi')
  })

  test('reads the Word document that a save made, which cannot be added to', async () => {
    const save = { type: 'save_file', path: 'a.docx' }
    const steps = [{ type: 'set', value: '# Lease' }, save, { type: 'read_file', path: 'a.docx' }]
    const space = chain(steps)
    expect((await space.run('flow')).output).toBe('# Lease')
    expect(fs.readFileSync(path.join(space.folder, 'a.docx'), 'latin1')).toMatch(/^PK/)
    await expect(chain([{ ...save, append: true }]).run('flow')).rejects.toThrow('cannot be added to')
  })

  const zip = (files: Record<string, string>): Buffer =>
    Buffer.from(
      zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])) as Zippable, {
        level: 0,
      }),
    )

  test('gives the files of a zip, each under a name of its own', async () => {
    const files = { 'jan/': '', 'jan/a.txt': '1', 'feb/a.txt': '2', 'feb/é.txt': '3', '__MACOSX/._a.txt': '' }
    const { steps, data } = await reading(
      'a.zip',
      zip(files),
      {},
      { ...parse, for_each: 'incoming.data', input: '{{ item }}' },
    ).run('flow')
    expect(steps[0]?.data).toMatchObject([{ name: 'jan_a.txt', size: 1 }, { name: 'feb_a.txt' }, { name: 'é.txt' }])
    expect(data).toEqual(['1', '2', '3'])
  })

  /** Changes a field of the zip's list of files. */
  function listing(offset: number, value: number, bytes = zip({ 'a.txt': 'Hello' })): Buffer {
    bytes.writeUInt32LE(value, bytes.indexOf('PK\x01\x02') + offset)
    return bytes
  }
  const packed = (): Buffer => Buffer.from(zipSync({ 'a.txt': new Uint8Array(100_000) }))

  test.each([
    ['a.zip', 'names a file outside itself', zip({ '../a.txt': 'a' })],
    ['a.zip', 'unpacks to more than the limit of 500 MB', listing(24, 600_000_000, packed())],
    ['a.zip', 'is damaged', listing(24, 10, packed())],
    ['a.zip', 'does not match its checksum', listing(16, 0)],
    ['a.zip', 'is locked with a password', listing(8, 0x8_0001, packed())],
    ['a.zip', 'is damaged', zip({ 'a.txt': 'a' }).subarray(0, 50)],
    ['a.doc', 'old format of Office', Buffer.from('d0cf11e0', 'hex')],
    ['a.csv', 'is not a CSV file, but a .zip file', zip({ 'a.txt': 'a' })],
  ])('a bad %s fails with: %s', async (name, message, bytes) => {
    expect((await reading(name, bytes).run('flow')).error).toContain(message)
  })

  test.each(['export.xls', 'letter.doc', 'zone.db'])('%s is read as the text that it is', async (name) => {
    expect((await reading(name, 'Tea\t4').run('flow')).output).toBe('Tea\t4')
  })

  test('refuses a file past 500 MB without reading it', async () => {
    const space = reading('a.pdf', '')
    fs.truncateSync(path.join(space.folder, 'a.pdf'), 600_000_000)
    expect((await space.run('flow')).error).toContain('larger than the 500 MB')
  })
})
