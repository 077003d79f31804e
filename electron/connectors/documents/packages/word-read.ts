import { text } from 'node:stream/consumers'
import { load } from 'cheerio'
import { strToU8, zipSync } from 'fflate'
import mammoth from 'mammoth'
import { Refusal } from '#shared/errors.ts'
import { counted } from '#shared/wording.ts'
import type { Reader } from '../define.ts'
import { pageMarkdown } from '../markup/page.ts'
import { refuseEntities } from '../markup/xml.ts'
import { openArchive } from './archive.ts'
import { withNumbersWritten } from './word-numbers.ts'

const NUMBERING = 'word/numbering.xml'
const STYLES = [
  "p[style-name='Title'] => h1:fresh",
  "p[style-name='Quote'] => blockquote > p:fresh",
  'comment-reference => sup',
]

/** What Mammoth leaves out, by how Word writes it. */
const LEFT_OUT = {
  picture: /<pic:pic[\s>]/g,
  chart: /<c:chart[\s>]/g,
  diagram: /<dgm:relIds[\s>]/g,
  equation: /<m:oMath[\s>]/g,
  'embedded document': /<(w:altChunk|o:OLEObject)[\s>]/g,
}

export const readWord: Reader = async (source) => {
  const { name, note } = source
  using archive = await openArchive(source)
  const parts = new Map<string, string>()
  for (const { path, bytes } of archive.files.filter((file) => /\.(xml|rels)$/.test(file.path))) {
    const xml = await text(bytes())
    refuseEntities(xml, name)
    parts.set(path, xml)
  }
  const main = [...parts.keys()].find((path) => /^word\/document\d*\.xml$/.test(path)) ?? ''
  const [document, numbering, styles = ''] = [main, NUMBERING, 'word/styles.xml'].map((path) => parts.get(path))
  if (document === undefined) throw new Error('it has no document in it')
  if (numbering !== undefined) {
    const written = withNumbersWritten({ document, numbering, styles })
    parts.set(main, written.document).set(NUMBERING, written.numbering)
  }
  const packed = zipSync(Object.fromEntries(Array.from(parts, ([path, xml]) => [path, strToU8(xml)])), { level: 0 })
  const named = (pattern: RegExp): string[] => [...parts].flatMap(([path, xml]) => (pattern.test(path) ? xml : []))

  const { value: html } = await mammoth.convertToHtml(
    { buffer: Buffer.from(packed) },
    {
      styleMap: STYLES,
      externalFileAccess: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: 'data:' })),
    },
  )
  const body = pageMarkdown(
    html.replace(/<a href="#(foot|end)note-ref[^>]*>↑<\/a>|<a href="#comment-ref[^>]*>↑<\/a>/g, ''),
    source,
  )
  const markdown = [...marginLines(named(/\/header\d*\.xml$/)), body, ...marginLines(named(/\/footer\d*\.xml$/))]
    .filter(Boolean)
    .join('\n\n')

  const leftOut = Object.entries(LEFT_OUT)
    .map(([what, pattern]) => [document.match(pattern)?.length ?? 0, what] as const)
    .flatMap(([count, what]) => (count > 0 ? counted(count, what) : []))
  if (markdown === '' && leftOut.length > 0)
    throw new Refusal(`${name} has no text, only ${leftOut.join(', ')}. Save it as a PDF, which is read by OCR.`)
  if (leftOut.length > 0) note('notice', `${name} has more than its text, which is not read: ${leftOut.join(', ')}.`)
  return { text: markdown, data: null }
}

/** Mammoth reads no headers or footers, where a letter has its sender. A page number alone is left out. */
function marginLines(parts: string[]): string[] {
  const lines = parts.flatMap((xml) => {
    const $ = load(xml, { xml: true })
    $('mc\\:Fallback').remove()
    return $('w\\:p')
      .toArray()
      .map((paragraph) => {
        const runs = $(paragraph).find('w\\:t, w\\:r > w\\:tab, w\\:br').toArray()
        const own = runs.filter((run) => $(run).closest('w\\:p')[0] === paragraph)
        return own
          .map((run) => (run.name === 'w:t' ? $(run).text() : ' '))
          .join('')
          .trim()
      })
  })
  return [...new Set(lines)].filter((line) => !/^\d{0,3}$/.test(line))
}
