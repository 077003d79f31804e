import assert from 'node:assert'
import fs from 'node:fs'
import path from 'node:path'
import { Document, Packer, Paragraph } from 'docx'
import { say } from '../../scripts/setup/project.js'
import { COMMAND, median, newPlace, succeed } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const DOCUMENTS = 1000
const PAGES = 5
const LINES = 30
const SEARCHES = 9
const LEAST_NDCG = 0.95
const LANGUAGES = { en: 'English', zh: 'Chinese' }

/**
 * @param {import('./measuring.js').Place} place
 * @param {string} name
 * @param {string | Uint8Array} content
 */
function write({ folder }, name, content) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true })
  fs.writeFileSync(path.join(folder, name), content)
}

/** @param {import('./measuring.js').Place} place */
async function run(place) {
  const { stdout, stderr } = await succeed([...COMMAND, 'run', 'flow', '--json'], place)
  const receipt = JSON.parse(stdout)
  const times = receipt.steps.map(({ started, ended }) => Date.parse(ended) - Date.parse(started))
  const read = [...(stdout + stderr).matchAll(/Read ([\d,]+) documents? into/g)].map(([, count]) => count)
  return { data: receipt.data, times, read: Number(read[0]?.replace(',', '') ?? 0) }
}

let seed = 1
/** Ten made-up words, of which a few are common and most are rare. */
function line() {
  return Array.from({ length: 10 }, () => {
    seed = (seed * 48271) % 2147483647
    return `w${Math.floor(50_000 ** (seed / 2147483647)).toString(36)}o`
  }).join(' ')
}

/** @param {string[][]} pages */
function pdfOf(pages) {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${4 + at * 2} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    ...pages.flatMap((lines, at) => {
      const text = `BT /F1 11 Tf 16 TL 72 720 Td ${lines.map((one) => `(${one}) '`).join(' ')} ET`
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >> /Contents ${5 + at * 2} 0 R >>`,
        `<< /Length ${text.length} >>\nstream\n${text}\nendstream`,
      ]
    }),
  ]
  let [body, offsets] = ['%PDF-1.4\n', '0000000000 65535 f \n']
  for (const [at, object] of objects.entries()) {
    offsets += `${String(body.length).padStart(10, '0')} 00000 n \n`
    body += `${at + 1} 0 obj\n${object}\nendobj\n`
  }
  const size = objects.length + 1
  return `${body}xref\n0 ${size}\n${offsets}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF`
}

/** @type {Record<string, (pages: string[][]) => string | Promise<Uint8Array>>} */
const KINDS = {
  pdf: pdfOf,
  docx: (pages) =>
    Packer.toBuffer(new Document({ sections: [{ children: pages.map((lines) => new Paragraph(lines.join(' '))) }] })),
  md: (pages) => pages.map((lines) => lines.join('\n')).join('\n\n'),
  html: (pages) => pages.map((lines) => `<p>${lines.join(' ')}</p>`).join(''),
}

export async function search() {
  const nodes = Array.from({ length: 1 + SEARCHES }, (_, at) => ({
    id: `s${at}`,
    type: 'search',
    path: 'docs/**',
    query: `${line()} zebra`,
  }))
  const place = newPlace({ nodes, edges: nodes.slice(1).map(({ id }, at) => ({ from: `s${at}`, to: id })) })
  for (let number = 0; number < DOCUMENTS; number++) {
    const [extension, make] = Object.entries(KINDS)[number % Object.keys(KINDS).length]
    const pages = Array.from({ length: PAGES }, () => Array.from({ length: LINES }, line))
    write(place, `docs/${number % 20}/${number}.${extension}`, await make(pages))
  }
  const first = await run(place)
  assert.equal(first.read, DOCUMENTS)
  const [indexing, ...later] = first.times
  const cold = await run(place)
  write(place, 'docs/2/2.md', nodes.at(-1).query)
  const changed = await run(place)
  assert.equal(changed.data[0].path, 'docs/2/2.md')
  return table([
    [`${figure(DOCUMENTS)} documents`, 'Measured', 'Target', ''],
    ['The first search, which indexes them', `${figure(indexing / 1000)} s`, 'under 60 s', verdict(indexing < 60_000)],
    ['A later search', `${figure(median(later))} ms`, 'under 100 ms', verdict(median(later) < 100)],
    ['A later search that has to start its process', `${figure(cold.times[0])} ms`, '', ''],
    ['Documents read after one has changed', `${changed.read}`, '1', verdict(changed.read === 1)],
  ])
}

/** XQuAD is not part of the project. `STEPWELL_XQUAD` names a folder with its `xquad.en.json` and `xquad.zh.json`. */
export async function retrieval() {
  const folder = process.env.STEPWELL_XQUAD
  if (!folder) return void say('Left out, since STEPWELL_XQUAD names no folder with XQuAD’s files.')
  const rows = [['XQuAD, by words alone', 'Paragraphs', 'Questions', 'nDCG@10', 'Target', '']]
  for (const [code, language] of Object.entries(LANGUAGES)) {
    const { data: articles } = JSON.parse(fs.readFileSync(path.join(folder, `xquad.${code}.json`), 'utf8'))
    const paragraphs = articles.flatMap((article) => article.paragraphs)
    const asked = paragraphs.flatMap(({ qas }, at) => qas.map(({ question }) => ({ question, at })))
    const place = newPlace({
      nodes: [
        { id: 'read', type: 'read_file', path: 'asked.json' },
        { id: 's', type: 'search', path: 'docs', limit: 10, for_each: 'incoming.data', query: '{{ item.question }}' },
      ],
      edges: [{ from: 'read', to: 's' }],
    })
    write(place, 'asked.json', JSON.stringify(asked))
    for (const [at, { context }] of paragraphs.entries()) write(place, `docs/p${at}.txt`, context)
    const { data } = await run(place)
    const gains = asked.map(({ at }, number) => {
      const rank = data[number].findIndex((hit) => hit.path === `docs/p${at}.txt`)
      return rank < 0 ? 0 : 1 / Math.log2(rank + 2)
    })
    const score = gains.reduce((sum, gain) => sum + gain) / gains.length
    const counts = [paragraphs.length, asked.length].map(figure)
    rows.push([language, ...counts, score.toFixed(3), `${LEAST_NDCG} or more`, verdict(score >= LEAST_NDCG)])
  }
  return table(rows)
}
