import { Refusal } from '#shared/errors.ts'
import type { Document, Drawing, Drawn } from '../define.ts'
import { formatFor, withSource } from '../reading.ts'

export function draw({ page = 1, longestSide, ...document }: Document & Drawing): Promise<Drawn> {
  return withSource(document, async (source): Promise<Drawn> => {
    if (formatFor(document) !== 'pdf') {
      const { openPicture, shrunk } = await import('./picture.ts')
      return { bytes: await shrunk(await openPicture(source), longestSide), type: 'image/jpeg', pages: 1 }
    }
    const { drawPage, openPdf } = await import('../pdf/open.ts')
    await using pdf = await openPdf(source)
    if (page > pdf.numPages) throw new Refusal(`${source.name} has no page ${page}.`)
    const { width, height } = (await pdf.getPage(page)).getViewport({ scale: 1 })
    const bytes = await drawPage(pdf, page, longestSide / Math.max(width, height))
    return { bytes, type: 'image/jpeg', pages: pdf.numPages }
  })
}
