import { describe, expect, test } from 'vitest'
import type { FormatName } from '#shared/file-formats.ts'
import type { Read, ReadOptions } from '../define.ts'
import { read } from '../registry.ts'

function parse(as: FormatName, content: string | Uint8Array, options: ReadOptions = {}): Promise<Read> {
  return read(
    { name: 'it', as, ...options, ...(typeof content === 'string' ? { text: content } : { bytes: content }) },
    () => {},
  )
}

describe('a page', () => {
  test.each([
    ['Caf&eacute; &euro;5 &#x1F600;&#150; INV_001 [1]', 'Café €5 😀– INV_001 [1]'],
    ['<A title="" HREF=/b?x=1&amp;y=2>buns</A> <a href="#top">up</a>', '[buns](/b?x=1&y=2) up'],
    ['<!doctype html><title>T</title><style>p {}</style><!-- <p>no --><p>1 < 2<br/>3', 'T\n\n1 < 2\n3'],
    ['<title>T</title><h1>T</h1><ol start=4><li>a<ul><li>b</ul><li>c</ol>', '# T\n\n4. a\n   - b\n5. c'],
    ['<svg><title>icon</title></svg>one <iframe><p>no</p></iframe><script>"</p>"</script>10<sup>2</sup>', 'one 10^2'],
    ['<img alt="Logo" src="data:image/png;base64,AAAA">', 'Logo'],
    [
      '<table><tr><td>a<td>b<td>c<tr><td rowspan=2>x|y<td><td><p>1<p>2<tr><td colspan=2>-5</table>',
      '| a | b | c |\n| --- | --- | --- |\n| x\\|y |  | 1 2 |\n| x\\|y | -5 |  |',
    ],
    ['<table><tr><td><h2>Hi</h2><td><table><tr><td>there</table></table>', '## Hi\n\nthere'],
  ])('%s is read as a person sees it', async (html, text) => {
    expect((await parse('html', html)).text).toBe(text)
  })

  test('is in the encoding that it names', async () => {
    expect((await parse('html', Buffer.from('<meta charset=windows-1252><p>é', 'latin1'))).text).toBe('é')
  })

  test('that closes none of its tags is refused at once', async () => {
    await expect(parse('html', '<div>'.repeat(1_000_000))).rejects.toThrow('nested more than 1000 deep')
  })

  const SHOP =
    '<h1>Shop</h1><table><tr id=a><td><a href="../tea">Green<br>tea</a><td class=price>&euro;4<tr><td><a href="/cup">Cup</a></table>'
  const select = (given: Record<string, string>): ReadOptions['select'] =>
    Object.entries(given).map(([name, value]) => ({ name, value }))

  test.each<[ReadOptions, unknown]>([
    [
      {
        each: 'tbody > tr',
        select: select({ id: '@id', price: '.price', link: 'a@href' }),
        url: 'https://a.example/x/y/',
      },
      [
        { id: 'a', price: '€4', link: 'https://a.example/x/tea' },
        { id: null, price: null, link: 'https://a.example/cup' },
      ],
    ],
    [{ each: 'a' }, ['Green tea', 'Cup']],
    [{ each: 'a[href^="/"]', select: select({ name: 'a', link: 'a@href' }) }, [{ name: 'Cup', link: '/cup' }]],
    [{ select: select({ title: 'h1' }) }, { title: 'Shop' }],
  ])('gives what %j picks', async (options, data) => {
    expect(await parse('html', SHOP, options)).toEqual({ text: JSON.stringify(data), data })
  })

  test('says so where a selector finds nothing, or is none', async () => {
    const warnings = async (options: ReadOptions) =>
      (await parse('html', SHOP, options)).notes?.map((note) => note.message)
    expect(await warnings({ each: 'li' })).toEqual([expect.stringContaining('nothing that matches "li"')])
    expect(await warnings({ each: 'tr', select: select({ cost: '.cost' }) })).toEqual([
      expect.stringContaining('"cost" is null'),
    ])
    expect((await parse('html', '<div id=app>')).notes?.[0]?.message).toContain('has no text')
    await expect(parse('html', SHOP, { each: 'a[' })).rejects.toThrow('"a[" is not a CSS selector')
  })

  test('gives its article without what is around it', async () => {
    const body = `<p>${'The harbour opened again on Monday, after a week of storms. '.repeat(6)}<a href="/more">More</a></p>`
    const html = `<title>Harbour opens</title><meta name="author" content="Ann Lee"><nav><a href="/">Home</a></nav><article><h1>Harbour opens</h1>${body.repeat(3)}</article><footer>Imprint</footer>`
    const { text, data } = await parse('article', html, { url: 'https://a.example/news' })
    expect(data).toMatchObject({ title: 'Harbour opens', author: 'Ann Lee', date: null })
    expect(text).toMatch(/^# Harbour opens\n\nThe harbour.*\[More\]\(https:\/\/a\.example\/more\)$/s)
    expect(text).not.toMatch(/Home|Imprint/)
    await expect(parse('article', '<div id=app></div>')).rejects.toThrow('has no article')
  })
})

describe('XML', () => {
  test('keeps its texts as they are, and what repeats anywhere is a list everywhere', async () => {
    const xml =
      '<?xml version="1.0" encoding="ISO-8859-1"?><all><order id="007"><line>é &#38;amp;</line></order><order><line n="1"><![CDATA[<!ENTITY]]></line><line/></order></all>'
    expect((await parse('xml', Buffer.from(xml, 'latin1'))).data).toEqual({
      all: { order: [{ '@id': '007', line: ['é &amp;'] }, { line: [{ '@n': '1', '#text': '<!ENTITY' }, ''] }] },
    })
  })

  test.each<[FormatName, string, string]>([
    ['xml', '<a>\n<b></a>', 'is not valid XML, in line 2'],
    ['xml', '', 'is not valid XML'],
    ['xml', '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', 'declares XML entities'],
    ['feed', '<!DOCTYPE rss [<!ENTITY b "c">]><rss></rss>', 'declares XML entities'],
    ['feed', '<rss version="2.0"><channel><item><title>A</title></item><item>', 'its end is missing'],
    ['feed', '<html></html>', 'is not an RSS, Atom or JSON feed'],
    ['feed', '{"a": 1}', 'is not a feed'],
    ['mail', 'Dear Ann', 'is not a mail'],
  ])('as %s, %s fails with: %s', async (as, text, message) => {
    await expect(parse(as, text)).rejects.toThrow(message)
  })
})

test.each(['\n', '\r\n', '\r'])('a mail whose lines end in %j is read', async (end) => {
  const { data } = await parse('mail', ['From: Ann <a@b.example>', 'Subject: Bill', '', 'Due'].join(end))
  expect(data).toMatchObject({ from: 'a@b.example', subject: 'Bill', text: 'Due' })
})

describe('a feed', () => {
  const link = 'https://a.example/7'
  test.each([
    [
      'RSS',
      `<rss version="2.0"><channel><item><guid isPermaLink="false">007</guid><title>R&amp;D</title><link>${link}</link><pubDate>Sun, 31 Jan 2027 10:00:00 +0100</pubDate><description>&lt;b&gt;New&lt;/b&gt;</description></item></channel></rss>`,
    ],
    [
      'RSS 1.0',
      `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>N</title></channel><item rdf:about="007"><title>R&amp;D</title><link>${link}</link><dc:date>2027-01-31T09:00:00Z</dc:date><description><![CDATA[<b>New</b>]]></description></item></rdf:RDF>`,
    ],
    [
      'Atom',
      `<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>007</id><title type="html">R&amp;amp;D</title><link rel="edit" href="/x"/><link href="/7"/><updated>2027-01-31T10:00:00+01:00</updated><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><b>New</b></div></content></entry></feed>`,
    ],
    [
      'JSON Feed',
      `{"version": "https://jsonfeed.org/version/1.1", "title": "N", "items": [{"id": "007", "title": "R&D", "url": "${link}", "date_published": "2027-01-31T09:00:00Z", "content_html": "<b>New</b>"}]}`,
    ],
  ])('in %s gives the same entries', async (_kind, text) => {
    expect((await parse('feed', text, { url: 'https://a.example/feed' })).data).toEqual([
      { id: '007', title: 'R&D', link, date: '2027-01-31T09:00:00Z', text: '**New**' },
    ])
  })

  test('with no ids has its links for them, and one with no entries is an empty list', async () => {
    const rss = (items: string): string => `<rss version="2.0"><channel><title>N</title>${items}</channel></rss>`
    expect((await parse('feed', rss(`<item><link>${link}</link></item>`))).data).toEqual([
      { id: link, title: '', link, date: null, text: '' },
    ])
    expect((await parse('feed', rss(''))).data).toEqual([])
  })
})
