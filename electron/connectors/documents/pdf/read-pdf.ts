import { inspectPages } from 'unpdf'
import { Refusal } from '#shared/errors.ts'
import type { Reader, Source } from '../define.ts'
import { pageText } from '../layout/page-text.ts'
import type { Piece } from '../layout/pieces.ts'
import { drawPage, openPdf, type Page, type Pdf } from './open.ts'
import { type Directions, piecesOf } from './page-pieces.ts'
import { PageRemarks } from './remarks.ts'

/** A scan may have as much text as this stamped on it. */
const LONGEST_STAMP = 300
/** The share of a page that a picture worth reading takes. */
const LARGE_PICTURE = 0.25
const OCR_SCALE = 300 / 72
const MOST_OCR_PIXELS = 12_000_000

/** What a font gives that does not say which letters its shapes are. One private character alone is a bullet. */
const UNMAPPED = /[^\P{Cc}\s]|\uFFFD|\p{Co}{2,}/gu

export const readPdf: Reader = async (source) => {
  const { name } = source
  await using pdf = await openPdf(source)
  const { IsXFAPresent, IsAcroFormPresent } = (await pdf.getMetadata()).info as Record<string, unknown>
  // Its pages hold only a request to open it elsewhere.
  if (IsXFAPresent && !IsAcroFormPresent)
    throw new Refusal(`${name} is an XFA form, which only Adobe’s programs show. Print it to a PDF from there.`)
  await using strict = await openPdf(source, { stopAtErrors: true }).catch(() => undefined)
  const remarks = new PageRemarks()
  const pages: string[] = []
  for (let number = 1; number <= pdf.numPages; number++) {
    pages.push(await readPage(pdf, strict ?? pdf, number, remarks))
    source.progress()
  }
  const text = pages.filter(Boolean).join('\n\n')
  if (text === '' && remarks.has('damaged'))
    throw new Refusal(`${name} is damaged, and none of its text can be read. Save or download it again.`)
  if (text === '')
    throw new Refusal(
      `${name} has no text in it, and OCR could read none. If it is a scan, make a sharper one, or add its language in Settings.`,
      { code: 'scan_unreadable', details: {} },
    )
  remarks.tell(source)
  await noteAttachments(pdf, source)
  return { text, data: null, pages }
}

export const readPages: Reader = async (source) => {
  const { text, pages = [] } = await readPdf(source)
  return { text, data: pages.map((page, index) => ({ number: index + 1, text: page })) }
}

async function readPage(pdf: Pdf, strict: Pdf, number: number, remarks: PageRemarks): Promise<string> {
  const { directions, comments } = await strict
    .getPage(number)
    .then(piecesOf)
    .catch(async () => {
      remarks.add('damaged', number)
      return piecesOf(await pdf.getPage(number))
    })
  const page = await pdf.getPage(number)
  const drawn = [...directions.values()].flatMap((pieces) => pieces.map(({ text }) => text.trim())).join('')
  const isGarbled = drawn.length - drawn.replace(UNMAPPED, '').length > drawn.length / 5
  const [found] = (await inspectPages(pdf, { pages: [number] })).pages
  const hasPicture = found !== undefined && found.imageCoverage >= LARGE_PICTURE && found.invisibleTextLength === 0
  const isBlank = drawn === '' && (await page.getOperatorList()).fnArray.length === 0

  if (isGarbled) directions.clear()
  if (!isBlank && (isGarbled || drawn === '' || (hasPicture && drawn.length <= LONGEST_STAMP)))
    await addRecognised(pdf, page, directions, remarks)
  else if (hasPicture) remarks.add('pictures', number)
  page.cleanup()

  const texts = [...directions.values()].map(pageText).sort((a, b) => b.length - a.length)
  const text = [...texts, ...comments.map((comment) => `Comment: ${comment}`)].join('\n')
  if (text.search(UNMAPPED) >= 0) remarks.add('unmapped', number)
  return text.replace(UNMAPPED, (unknown) => '\uFFFD'.repeat(unknown.length))
}

/** Adds the words that OCR finds where the page has no text of its own. */
async function addRecognised(pdf: Pdf, page: Page, directions: Directions, remarks: PageRemarks): Promise<void> {
  const { recognise } = await import('../pictures/ocr.ts')
  const { width, height } = page.getViewport({ scale: 1 })
  const scale = Math.min(OCR_SCALE, Math.sqrt(MOST_OCR_PIXELS / (width * height)))
  const own = [...directions.values()].flat()
  const upright = directions.get(0) ?? []
  const { pieces, isDoubtful, unsureNumbers } = await recognise(await drawPage(pdf, page.pageNumber, scale), {
    scale,
    leaveOut: upright,
  })
  if (pieces.length === 0) return remarks.add(own.length > 0 && !isDoubtful ? 'pictures' : 'wordless', page.pageNumber)
  directions.set(0, [...upright, ...pieces.map((piece): Piece => ({ ...piece, order: piece.order + own.length }))])
  remarks.add('recognised', page.pageNumber)
  if (isDoubtful) remarks.add('doubtful', page.pageNumber)
  else remarks.doubt(unsureNumbers, page.pageNumber)
}

async function noteAttachments(pdf: Pdf, { name, note }: Source): Promise<void> {
  const attached = [...((await pdf.getAttachments()) ?? [])].map(([, { filename }]) => filename)
  if (attached.length > 0) note('warning', `${name} has attachments, which are not read: ${attached.join(', ')}.`)
}
