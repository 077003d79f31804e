import fs from 'node:fs'
import path from 'node:path'
import { strToU8, zipSync } from 'fflate'
import { describe, expect, test, vi } from 'vitest'
import { receiptMarkdown } from '#shared/run/receipt-text.ts'
import { writeWord } from '../connectors/documents/packages/word-write.ts'
import { drawDocument } from '../connectors/documents/read-document.ts'
import { LOCKED, pdfOf } from '../connectors/documents/testing/pdf.ts'
import { workbookOf } from '../connectors/documents/testing/workbook.ts'
import { inLine } from '../testing/flows.ts'
import { NEVER } from '../testing/model.ts'
import { TestWorkspace } from '../testing/workspace.ts'

const step = { id: 's', type: 'search', path: 'docs/**' }

function withDocuments(files: Record<string, string | Uint8Array>, settings: object = {}, flow: object = {}) {
  const space = new TestWorkspace({ flow: { ...inLine({ ...step, ...settings }), ...flow } })
  for (const [name, content] of Object.entries(files)) space.write(`docs/${name}`, content)
  async function ask(input: string) {
    const receipt = await space.run('flow', { input })
    const paths = receipt.data?.map?.((hit) => hit.path?.slice('docs/'.length))
    const { log } = space.service.runs.read(receipt.run)
    return { ...receipt, paths, told: log.map(({ message }) => message).join('\n') }
  }
  return { space, ask }
}

/** Searches once for each question, and gives the best hit of each. */
async function bestFor(files: Record<string, string | Uint8Array>, questions: string[]) {
  const { ask } = withDocuments(files, { for_each: JSON.stringify(questions), query: '{{ item }}' })
  const { data, error, told } = await ask('')
  expect(error).toBeNull()
  return { best: data.map(([hit]) => hit), told }
}

test('every kind of document is searched, with the page to cite, and each is read once', async () => {
  const { signal } = new AbortController()
  const scan = await drawDocument({ name: 'a.pdf', bytes: pdfOf(['Ladder 812.40']) }, { longestSide: 1500 }, signal)
  const attached = `Content-Disposition: attachment; filename=n.txt\nContent-Transfer-Encoding: base64\n\n${btoa('gloves')}`
  const { best, told } = await bestFor(
    {
      'a.pdf': pdfOf(['Rent', '', 'Notice of three months']),
      'b.docx': await writeWord('Holidays', { name: 'b.docx', value: { text: 'Holidays', data: null } }),
      'c.html': '<script>rent</script><p>Caf&eacute; menu</p>',
      'd.csv': `item,price\n${'nail,1\n'.repeat(400)}hammer,12\n`,
      'e.xml': '<broken>anvil</',
      'f.zip': zipSync({ 'in/g.pdf': pdfOf(['', 'Forklift']), 'h.mp3': strToU8('x\0') }),
      'i.eml': `Subject: Hi\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHello\n--b\n${attached}\n--b--\n`,
      'j.jpg': scan.bytes,
      'k.xlsx': workbookOf({
        A: [['a']],
        Stock: [['Our stock'], ['tool', 'left'], ...Array(300).fill(['saw', 1]), ['drill', 7]],
      }),
      'warranty.md': 'Two years.',
    },
    ['notice', 'holiday', 'cafe', 'hammer', 'anvil', 'forklift', 'gloves', 'ladder', 'drill', 'warranty'],
  )
  expect(best).toMatchObject([
    { path: 'docs/a.pdf', page: 3, text: 'Notice of three months', score: expect.any(Number) },
    { path: 'docs/b.docx', page: null },
    { path: 'docs/c.html', text: 'Café menu' },
    { path: 'docs/d.csv', text: expect.stringMatching(/^item,price\n.*hammer,12$/s) },
    { path: 'docs/e.xml' },
    { path: 'docs/f.zip', page: null, text: 'g.pdf, page 2\nForklift' },
    { path: 'docs/i.eml', text: 'n.txt\ngloves' },
    { path: 'docs/j.jpg' },
    { path: 'docs/k.xlsx', text: expect.stringMatching(/^## Stock\ntool,left\nsaw.*drill,7$/s) },
    { path: 'docs/warranty.md' },
  ])
  expect(told).toMatch(/Not searched: docs\/f.zip › h.mp3/)
  expect(told).toMatch(/j\.jpg.*OCR/)
  expect([...told.matchAll(/Read (\d+) doc/g)].reduce((sum, [, count]) => sum + Number(count), 0)).toBe(10)
})

test('a question is taken as people type it, in any script', async () => {
  const pairs = [
    [`what's the "e-mail" (NOT) NEAR* col:umn ^policy? -\0`, 'Policies on e-mail'],
    ['押金多少？', '租房的押金是三千元。'],
    ['ｶｷﾞはどこ', '倉庫のカギは机の中です。'],
    ['계약 기간', '계약은 기간이 끝나면 갱신됩니다.'],
    ['ค่าเช่าเท่าไร', 'ค่าเช่าบ้านเดือนละห้าพันบาท'],
    ['срок ДОГОВОРА', 'Договор подписан.'],
    ['ενοικιο', 'Το ενοίκιο είναι υψηλό.'],
    ['عقد', 'تم توقيع العَقْد أمس'],
    ['किराया कितना है', 'मकान का किराया'],
    ['kundigung', 'Die Ku\u0308ndigung'],
  ]
  const files = Object.fromEntries(pairs.map(([, text], at) => [`${at}.txt`, text]))
  const { best } = await bestFor(files, [...pairs.map(([question]) => question), '???'])
  expect(best.map((hit) => hit?.text)).toEqual([...Object.values(files), undefined])
})

test('what cannot be read is named at every search, and nothing to search is said', async () => {
  const bad = { 'locked.pdf': pdfOf(['x'], LOCKED), 'old.doc': 'x\0', 'latin.txt': Buffer.from('thé', 'latin1') }
  const { space, ask } = withDocuments({ ...bad, 'a.txt': 'tea', '~$a.docx': 'x' }, { path: 'docs' })
  fs.symlinkSync(space.home, path.join(space.folder, 'docs/far'))
  for (const { paths, output, ...receipt } of [await ask('tea'), await ask('tea')]) {
    expect(paths).toEqual(['a.txt'])
    expect(output).toContain('were not searched: docs/far, docs/latin.txt, docs/locked.pdf, docs/old.doc.')
    expect(receiptMarkdown(receipt)).toMatch(/locked.pdf.*password/)
  }
  expect((await ask(' ')).error).toContain('nothing to search for')
  fs.rmSync(path.join(space.folder, 'docs/a.txt'))
  expect((await ask('tea')).error).toContain('No document of docs could be read')
  fs.rmSync(path.join(space.folder, 'docs'), { recursive: true })
  expect(await ask('tea')).toMatchObject({ data: [], told: expect.stringContaining('no document to search') })
})

test('the index keeps itself up outside the workspace, and is made again if it is damaged or deleted', async () => {
  const { space, ask } = withDocuments({ 'a.txt': 'green tea', 'b.txt': 'black tea', 'c.txt': 'milk' })
  expect((await ask('tea')).told).toContain('Read 3 documents')
  expect((await ask('tea')).told).not.toContain('into the index')
  space.write('docs/c.txt', 'teas')
  fs.rmSync(path.join(space.folder, 'docs/a.txt'))
  expect(await ask('tea')).toMatchObject({
    paths: ['c.txt', 'b.txt'],
    told: expect.stringContaining('Read 1 document '),
  })
  expect(fs.readdirSync(space.folder).sort()).toEqual(['.agents', 'docs'])

  const folder = path.join(space.home, 'search')
  const [name] = fs.readdirSync(folder).sort()
  fs.rmSync(folder, { recursive: true })
  expect((await ask('milk black')).paths).toEqual(['b.txt'])
  fs.rmSync(folder, { recursive: true })
  fs.mkdirSync(folder)
  fs.writeFileSync(path.join(folder, name), 'not a database'.repeat(100))
  expect((await ask('milk black')).paths).toEqual(['b.txt'])
})

describe('the read rules', () => {
  const files = { 'a.txt': 'tea', 'private/b.txt': 'secret tea', 'private/c.pdf': 'damaged' }

  test('hold for what is in the index already, and through a link', async () => {
    const { space, ask } = withDocuments(files)
    fs.symlinkSync('private', path.join(space.folder, 'docs/other'))
    expect((await ask('tea')).paths).toEqual(['a.txt', 'private/b.txt'])
    for (const permissions of [{ deny: ['read(docs/private/**)'] }, { ask: ['read(docs/private/**)'] }]) {
      space.settings({ mode: 'dont-ask', permissions })
      const { paths, output, told } = await ask('tea')
      expect(paths).toEqual(['a.txt'])
      expect(output + told).not.toMatch(/secret|c\.pdf/)
      expect(told).toContain('The read rules keep')
    }
  })

  test('ask about a file, or once about the whole glob', async () => {
    const { space, ask } = withDocuments(files)
    for (const glob of ['docs/private/b.txt', 'docs/**']) {
      space.settings({ permissions: { ask: [`read(${glob})`] } })
      const { tasks } = await ask('secret')
      expect(tasks).toMatchObject([{ title: `Read ${glob}?` }])
      expect((await space.answer(tasks[0], 'approve')).data).toMatchObject([{ text: 'secret tea' }])
    }
    expect((await space.answer((await ask('tea')).tasks[0], 'reject')).error).toContain('was rejected')
  })

  test('include the workflow’s effects', async () => {
    const { space, ask } = withDocuments({ 'a.txt': 'tea' }, {}, { effects: ['read(docs/**)'] })
    space.write('pay.txt', 'tea')
    fs.symlinkSync('../pay.txt', path.join(space.folder, 'docs/link.txt'))
    expect((await ask('tea')).error).toContain('read(pay.txt) is not among the "effects"')
  })
})

describe('with an embedding model', () => {
  const files = { 'a.txt': 'The automobile is blue.', 'b.txt': 'Tea is hot.', 'c.txt': 'Part X9 is sold out.' }

  async function embedding(documents: Record<string, string> = files, flow: object = {}) {
    const { space, ask } = withDocuments(documents, {}, flow)
    const model = await space.model()
    model.embed = (texts) => texts.map((text) => (/car|automobile/.test(text) ? [3, 0] : [0, 2]))
    space.settings({ embedding_model: 'local/test' })
    return { space, ask, model }
  }

  test('it ranks by meaning and by words, pays once for a passage, and sends nothing that is denied', async () => {
    const { space, ask, model } = await embedding({ ...files, 'private.txt': 'My car.' })
    space.settings({ permissions: { deny: ['read(docs/private.txt)'] } })
    const first = await ask('car')
    expect([first.paths[0], first.usage.cost_usd]).toEqual(['a.txt', 0.004])
    fs.renameSync(path.join(space.folder, 'docs/a.txt'), path.join(space.folder, 'docs/moved.txt'))
    const second = await ask('X9')
    expect([second.paths[0], second.usage.cost_usd]).toEqual(['c.txt', 0.001])
    expect(model.embedded.flat().sort()).toEqual(['car', 'X9', ...Object.values(files)].sort())
  })

  test('a busy provider is tried again, and one that fails or gives too few fails the step', async () => {
    const { ask, model } = await embedding()
    const { embed } = model
    model.embed = (texts) =>
      model.embedded.length === 1 ? { status: 503 } : texts.length > 1 ? [[1, 0]] : embed(texts)
    expect((await ask('car')).error).toContain('one vector for each text')
    model.embed = () => ({ status: 401 })
    expect((await ask('car')).error).toContain('refused the key')
  })

  const many = Object.fromEntries(Array.from({ length: 70 }, (_, at) => [`${at}.txt`, `Note ${at}`]))

  test('the cost limit ends it, and what was paid for is kept', async () => {
    const { space, ask, model } = await embedding(many, { limits: { cost: 0.02 } })
    expect((await ask('car')).status).toBe('failed')
    expect(model.embedded.flat()).toHaveLength(33)
    space.workflow('flow', inLine(step))
    expect((await ask('car')).usage.cost_usd).toBe(0.039)
  })

  test('a search shows its progress, and another process goes on where one was killed', async () => {
    const { space, ask, model } = await embedding(many)
    const { embed } = model
    model.embed = (texts) => (model.embedded.length === 3 ? NEVER : embed(texts))
    const { child, ended } = space.spawn('run', 'flow', 'car')
    await vi.waitFor(() => expect(model.embedded).toHaveLength(3), 60_000)
    const run = await space.start('flow', { input: 'Note 69' })
    const finished = space.end(run)
    await vi.waitFor(() => expect(model.embedded).toHaveLength(4), 60_000)
    expect(space.service.runs.follow(run, 0).streams).toEqual({ 's progress': expect.stringMatching(/embed/i) })
    child.kill('SIGKILL')
    await ended
    expect((await finished).data).toHaveLength(5)
    expect(model.embedded.map(({ length }) => length).slice(0, 6)).toEqual([1, 32, 32, 1, 32, 6])
    expect((await ask('69')).paths[0]).toBe('69.txt')
  })

  test('an agent gets lines and passages, and a test of its run needs no embedding', async () => {
    const { space, model } = await embedding({
      'a.txt': 'milk\nGreenteas',
      'b.pdf': pdfOf(['Buns', 'Tea at five']),
      'c.doc': 'x\0',
    })
    space.workflow('flow', inLine({ id: 'a', type: 'agent', tools: ['search_files'], instructions: 'Look' }))
    const calls = ['TEA', 'Are there any buns?'].map((query) => ['search_files', { query }])
    model.script = ({ results }) => (results.length > 0 ? 'Done' : { calls })
    const { run } = await space.run('flow')
    const [lines, passages] = model.requests.at(-1).results
    expect(lines).toMatch(/^docs\/a.txt:2: Greenteas\ndocs\/b.pdf, page 2: Tea at five\n.*not searched: docs\/c.doc/s)
    expect(passages).toMatch(/^The best passages:\n\n\[docs\/b.pdf, page 1\]\(docs\/b.pdf#page=1\)\nBuns/)
    await space.service.debugging.saveTest(run)
    const { code, stdout } = await space.command('test')
    expect([code, stdout]).toEqual([0, expect.stringContaining('passed  /flow')])
  })
})

describe('an answer from the passages', () => {
  const [TRUE, WRONG_PAGE, WRONG_FILE] = [
    'Three months. [docs/a.pdf, page 2](docs/a.pdf#page=2)',
    'A year. [docs/a.pdf, page 9](docs/a.pdf#page=9)',
    'A week. [docs/b.md](docs/b.md)',
  ]
  async function answer(replies, first = step) {
    const space = new TestWorkspace({ flow: inLine(first, { id: 'a', type: 'agent', instructions: 'Answer.' }) })
    space.write('docs/a.pdf', pdfOf(['Rent', 'Notice of three months']))
    const model = await space.model(() => replies.shift())
    const { output, error } = await space.run('flow', { input: 'notice' })
    return [error ?? output, model.requests.length]
  }

  test('is asked for again if it cites what it was not given, and fails the second time', async () => {
    expect(await answer([TRUE])).toEqual([TRUE, 1])
    expect(await answer([WRONG_PAGE, TRUE])).toEqual([TRUE, 2])
    expect(await answer([WRONG_PAGE, WRONG_FILE])).toEqual([expect.stringContaining('cites docs/b.md'), 2])
  })

  test('may cite what a tool showed, and a step that follows no search may write any link', async () => {
    expect(await answer([{ calls: [['list_files', {}]] }, WRONG_FILE])).toEqual([WRONG_FILE, 2])
    expect(await answer([WRONG_FILE], { id: 's', type: 'set', value: TRUE })).toEqual([WRONG_FILE, 1])
  })
})
