import type { Piece } from '../layout/pieces.ts'
import { mendLigatures } from './ligatures.ts'
import type { Page } from './open.ts'

/** The part of PDF.js's record of an annotation that is used here. */
interface Annotation {
  subtype: string
  rect: number[]
  hidden?: boolean
  password?: boolean
  checkBox?: boolean
  radioButton?: boolean
  fieldType?: string
  fieldValue?: string | string[] | null
  exportValue?: string
  buttonValue?: string
  options?: { exportValue: string; displayValue: string }[]
  contentsObj?: { str: string }
  textContent?: string[]
}

const FIELD_FONT_SIZE = 10

/** By the angle at which they run, in degrees. Each is placed as if the page were turned to read it. */
export type Directions = Map<number, Piece[]>

function shownIn(field: Annotation): string {
  const { fieldValue, fieldType, options = [] } = field
  if (field.subtype === 'FreeText') return field.contentsObj?.str || (field.textContent ?? []).join(' ')
  if (field.subtype !== 'Widget' || field.hidden || field.password) return ''
  if (field.checkBox || field.radioButton)
    return fieldValue === (field.checkBox ? field.exportValue : field.buttonValue) ? '[x]' : '[ ]'
  if (fieldType !== 'Tx' && fieldType !== 'Ch') return ''
  return [fieldValue ?? []]
    .flat()
    .map((value) => options.find(({ exportValue }) => exportValue === value)?.displayValue ?? value)
    .join(', ')
}

/** A page's text, with what is filled in its fields, and the comments on it. */
export async function piecesOf(page: Page): Promise<{ directions: Directions; comments: string[] }> {
  const viewport = page.getViewport({ scale: 1 })
  const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0] = viewport.transform
  const shown = (x: number, y: number): [number, number] => [a * x + c * y + e, b * x + d * y + f]
  const directions: Directions = new Map()
  let order = 0
  const add = (angle: number, piece: Omit<Piece, 'order'>): void => {
    const pieces = directions.get(angle) ?? []
    pieces.push({ ...piece, order: order++ })
    directions.set(angle, pieces)
  }

  let last: Piece | undefined
  const items = (await page.getTextContent()).items.filter((item) => 'str' in item)
  await mendLigatures(page, items)
  for (const item of items) {
    if (item.str === '') continue
    if (item.str.trim() === '') {
      if (last) last.text += ' '
      continue
    }
    const [ta = 1, tb = 0, tc = 0, td = 1, tx = 0, ty = 0] = item.transform as number[]
    const [dx, dy] = item.dir === 'ttb' ? [-tc, -td] : [ta, tb]
    const degrees = (Math.atan2(b * dx + d * dy, a * dx + c * dy) * 180) / Math.PI
    // The text that a scanner adds is a little askew.
    const angle = (Math.round(degrees / 15) * 15 + 360) % 360
    const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)]
    const [x, y] = shown(tx, ty)
    const left = x * cos + y * sin
    const [length, size] = item.dir === 'ttb' ? [item.height, item.width] : [item.width, item.height]
    add(angle, {
      text: item.str,
      left,
      right: left + Math.abs(length),
      y: y * cos - x * sin,
      size: Math.abs(size) || 1,
    })
    last = directions.get(angle)?.at(-1)
  }

  const comments: string[] = []
  for (const annotation of (await page.getAnnotations()) as Annotation[]) {
    const text = shownIn(annotation).replace(/\s+/g, ' ').trim()
    const comment = annotation.contentsObj?.str.trim()
    if (text === '') {
      if (comment && !['Widget', 'Link', 'Popup'].includes(annotation.subtype)) comments.push(comment)
      continue
    }
    const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = annotation.rect
    const [[xa, ya], [xb, yb]] = [shown(x1, y1), shown(x2, y2)]
    const [left, top, height] = [Math.min(xa, xb), Math.min(ya, yb), Math.abs(ya - yb)]
    const size = FIELD_FONT_SIZE
    const right = Math.min(Math.max(xa, xb), left + (text.length * size) / 2)
    add(0, { text: ` ${text} `, left, right, y: top + Math.min(height / 2, size * 1.2) + size / 3, size })
  }
  return { directions, comments }
}
