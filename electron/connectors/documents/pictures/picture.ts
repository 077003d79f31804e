import { createCanvas, type Image, loadImage } from '@napi-rs/canvas'
import { fileTypeFromBuffer } from 'file-type'
import { Refusal } from '#shared/errors.ts'
import type { Reader, Source } from '../define.ts'
import { pageText } from '../layout/page-text.ts'
import { DOUBTFUL, doubtOf, RECOGNISED } from './wording.ts'

const DECODED = ['png', 'apng', 'jpg', 'webp', 'gif', 'bmp', 'avif']
const MOST_PIXELS = 200_000_000

export async function openPicture({ name, bytes }: Source): Promise<Image> {
  const content = bytes()
  const kind = await fileTypeFromBuffer(content)
  if (!kind?.mime.startsWith('image/')) throw new Error('it does not begin as one')
  if (!DECODED.includes(kind.ext))
    throw new Refusal(
      `${name} is a ${kind.ext.toUpperCase()} picture, which Stepwell cannot open. Save it as a JPEG, a PNG or a PDF.`,
    )
  if (isCutOff(content, kind.ext)) throw new Error('its end is missing')
  const image = await loadImage(content)
  if (image.width * image.height > MOST_PIXELS)
    throw new Refusal(`${name} has ${image.width} by ${image.height} pixels, which is too many. Save it smaller.`)
  return image
}

/** The decoder gives the top of such a picture, and says nothing. */
function isCutOff(bytes: Buffer, extension: string): boolean {
  if (extension === 'png') return bytes.lastIndexOf('IEND') < bytes.lastIndexOf('IDAT')
  // Phones put a video after a photo's end, so that is looked for from the front, past the thumbnail.
  if (extension !== 'jpg') return false
  let at = 2
  while (at + 4 <= bytes.length && bytes[at] === 0xff && bytes[at + 1] !== 0xda) at += 2 + bytes.readUInt16BE(at + 2)
  return bytes.indexOf(Buffer.of(0xff, 0xd9), at) < 0
}

export const readPicture: Reader = async (source) => {
  const { name, note } = source
  const { recognise } = await import('./ocr.ts')
  const { pieces, isDoubtful, unsureNumbers } = await recognise(await openPicture(source))
  if (pieces.length === 0)
    throw new Refusal(`OCR could read no text in ${name}. Take a sharper picture, or add its language in Settings.`, {
      code: 'scan_unreadable',
      details: {},
    })
  note('notice', `${name}: ${RECOGNISED}`)
  if (isDoubtful) note('warning', `${name}: ${DOUBTFUL}`)
  else if (unsureNumbers.length > 0) note('warning', `${name}: ${doubtOf(unsureNumbers)}`)
  return { text: pageText(pieces), data: null }
}

/** As a JPEG, upright and on white. */
export function shrunk(image: Image, longestSide: number): Promise<Uint8Array> {
  const zoom = Math.min(1, longestSide / Math.max(image.width, image.height))
  const canvas = createCanvas(Math.max(1, Math.round(image.width * zoom)), Math.max(1, Math.round(image.height * zoom)))
  const context = canvas.getContext('2d')
  context.fillStyle = 'white'
  context.fillRect(0, 0, canvas.width, canvas.height)
  context.imageSmoothingQuality = 'high'
  context.drawImage(image, 0, 0, canvas.width, canvas.height)
  return canvas.encode('jpeg', 88)
}
