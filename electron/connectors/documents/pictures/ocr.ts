import { createCanvas, type Image, loadImage } from '@napi-rs/canvas'
import { partsOf } from '../layout/columns.ts'
import { cellsOf, linesOf, type Piece } from '../layout/pieces.ts'
import { ocrEngine } from './engine.ts'

type Box = { x0: number; y0: number; x1: number; y1: number }
type Line = {
  baseline: Box
  bbox: Box
  rowAttributes: { rowHeight: number }
  words: { text: string; confidence: number; bbox: Box }[]
}
type Word = Piece & { confidence: number }

const MOST_PIXELS = 12_000_000
/** Tesseract wants letters some 30 pixels high, which those of a screenshot are not. */
const FEWEST_PIXELS = 2_000_000
/** More unreadable words than this are writing, and no specks in a photograph. */
const MOST_SPECKS = 20
/** Out of 100. */
const SURE = 70
const SURE_OF_NUMBER = 85
// Tesseract's numbers for these.
const THRESHOLD = { whole: '0', local: '2' }
const LAYOUT = { columns: '3', rows: '4' }

/** `turn` is an EXIF orientation. */
type Attempt = { turn: number; threshold: string; layout: string }

/** For a page that lies on its side or on its head. */
const TURNS = [6, 8, 3]

interface Options {
  /** Pixels for each unit of the pieces. */
  scale?: number
  /** Where the text is known already. */
  leaveOut?: readonly Piece[]
}

/** The words of a picture, whichever way up it is. */
export async function recognise(
  picture: Uint8Array | Image,
  { scale = 1, leaveOut = [] }: Options = {},
): Promise<{ pieces: Piece[]; isDoubtful: boolean; unsureNumbers: string[] }> {
  const image = picture instanceof Uint8Array ? await loadImage(picture) : picture
  const pixels = image.width * image.height
  const zoom = Math.min(Math.sqrt(MOST_PIXELS / pixels), Math.max(1, Math.min(2, Math.sqrt(FEWEST_PIXELS / pixels))))
  const { core } = await ocrEngine()
  const { file, isDark } = greyMap(image, zoom, scale, leaveOut)
  core.FS.writeFile('/input', file)

  // A local threshold copes with a shadow, but not with light letters on a dark ground.
  let attempt: Attempt = { turn: 1, threshold: THRESHOLD.local, layout: LAYOUT.columns }
  let best = await wordsOf(attempt, scale * zoom)
  const tryWith = async (change: Partial<Attempt>, margin: number): Promise<void> => {
    const words = await wordsOf({ ...attempt, ...change }, scale * zoom)
    if (sureLength(words) >= margin * sureLength(best)) [best, attempt] = [words, { ...attempt, ...change }]
  }
  if (isDark) await tryWith({ threshold: THRESHOLD.whole }, 1)
  for (const turn of TURNS) if (best.length > 0 && sureShare(best) < 0.5) await tryWith({ turn }, 1.2)
  // In looking for columns it loses a digit that stands alone, as a quantity does.
  if (isTable(best) && sureShare(best) >= 0.4) await tryWith({ layout: LAYOUT.rows }, 0.98)
  // It finds letters in any photograph, and Latin ones in a script that it does not know.
  const isNoise = sureShare(best) < 0.4 || !best.some(({ text }) => /[\p{L}\d]{2}/u.test(text))
  return isNoise
    ? { pieces: [], isDoubtful: best.length > MOST_SPECKS, unsureNumbers: [] }
    : { pieces: best, isDoubtful: sureShare(best) < 0.85, unsureNumbers: unsureNumbers(best) }
}

/** A misread word shows, but a misread amount looks like any other. */
function unsureNumbers(words: readonly Word[]): string[] {
  return words.filter(({ text, confidence }) => confidence < SURE_OF_NUMBER && /\d/.test(text)).map(({ text }) => text)
}

function isTable(words: readonly Word[]): boolean {
  const cells = cellsOf(words)
  return cells.length > linesOf(cells).length && partsOf(cells).length === 1
}

function sureLength(words: readonly Word[]): number {
  return words.reduce((sum, { text, confidence }) => sum + (confidence >= SURE ? text.length : 0), 0)
}

function sureShare(words: readonly Word[]): number {
  return sureLength(words) / words.reduce((sum, { text }) => sum + text.length, 0) || 0
}

/** As a PGM file, which takes no time to write or to read. */
function greyMap(
  image: Image,
  zoom: number,
  scale: number,
  leaveOut: readonly Piece[],
): { file: Buffer; isDark: boolean } {
  const [width, height] = [Math.ceil(image.width * zoom), Math.ceil(image.height * zoom)]
  const context = createCanvas(width, height).getContext('2d')
  context.fillStyle = 'white'
  context.fillRect(0, 0, width, height)
  context.imageSmoothingQuality = 'high'
  context.drawImage(image, 0, 0, width, height)
  context.scale(zoom * scale, zoom * scale)
  for (const { left, right, y, size } of leaveOut) context.fillRect(left - 1, y - size, right - left + 2, size * 1.3)
  const { data } = context.getImageData(0, 0, width, height)
  const grey = Buffer.allocUnsafe(width * height)
  for (let at = 0; at < grey.length; at++)
    grey[at] = ((data[at * 4] ?? 0) * 77 + (data[at * 4 + 1] ?? 0) * 150 + (data[at * 4 + 2] ?? 0) * 29) >> 8
  const isDark = grey.reduce((sum, shade) => sum + shade, 0) / grey.length < 128
  return { file: Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), grey]), isDark }
}

async function wordsOf({ turn, threshold, layout }: Attempt, scale: number): Promise<Word[]> {
  const { engine } = await ocrEngine()
  engine.SetVariable('thresholding_method', threshold)
  // It would take a column of digits for a line that runs downwards.
  engine.SetVariable('textord_tabfind_vertical_text', '0')
  engine.SetVariable('tessedit_pageseg_mode', layout)
  engine.SetImageFile(turn, 0)
  engine.FindLines()
  const slant = engine.GetGradient()
  engine.SetImageFile(turn, Math.abs(slant) > 0.003 ? slant : 0)
  engine.Recognize(null)
  const { blocks }: { blocks: { paragraphs: { lines: Line[] }[] }[] } = JSON.parse(engine.GetJSONText())
  return blocks
    .flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines))
    .flatMap(({ words, baseline, rowAttributes }) =>
      words.map(({ text, confidence, bbox }) => ({
        text,
        // It reads a line that runs downwards too, but then the page has to be turned for its layout to be right.
        confidence: Math.abs(baseline.y1 - baseline.y0) > Math.abs(baseline.x1 - baseline.x0) ? 0 : confidence,
        left: bbox.x0 / scale,
        right: bbox.x1 / scale,
        y: (baseline.y0 + baseline.y1) / 2 / scale,
        size: Math.max(1, rowAttributes.rowHeight) / scale,
      })),
    )
    .filter(({ text }) => text.trim() !== '')
    .map((word, order) => ({ ...word, order }))
}
