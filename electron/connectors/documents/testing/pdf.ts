interface Parts {
  /** Entries of each page's dictionary, and of its resources. */
  page?: string
  resources?: string
  fonts?: string
  catalog?: string
  trailer?: string
  /** Objects, numbered from 4. */
  more?: string[]
}

/** A PDF whose pages have these drawing commands. `/F1` is Helvetica. */
export function pdfWith(contents: string[], parts: Parts = {}): Buffer {
  const { page = '', resources = '', fonts = '', catalog = '', trailer = '', more = [] } = parts
  const first = 4 + more.length
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Count ${contents.length} /Kids [${contents.map((_, index) => `${first + 2 * index} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    ...more,
    ...contents.flatMap((content, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R ${fonts} >> ${resources} >> /Contents ${first + 1 + 2 * index} 0 R ${page} >>`,
      stream(content),
    ]),
  ]
  let body = '%PDF-1.4\n'
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`
    body += `${index + 1} 0 obj\n${object}\nendobj\n`
  }
  return Buffer.from(
    `${body}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${body.length}\n%%EOF\n`,
    'latin1',
  )
}

export function stream(content: string, entries = ''): string {
  return `<< ${entries} /Length ${content.length} >>\nstream\n${content}\nendstream`
}

export function textAt(x: number, y: number, text: string): string {
  return `BT /F1 12 Tf ${x} ${y} Td (${text}) Tj ET\n`
}

/** A small PDF with one line of text on each page. */
export function pdfOf(pages: string[], trailer = ''): Buffer {
  return pdfWith(
    pages.map((text) => textAt(72, 720, text)),
    { trailer },
  )
}

/** A JPEG of 1224 by 1584 pixels, for `more`, and what puts it over a whole page. */
export function scanOf(jpeg: Uint8Array): Parts & { content: string } {
  const entries =
    '/Subtype /Image /Width 1224 /Height 1584 /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode'
  return {
    more: [stream(Buffer.from(jpeg).toString('latin1'), entries)],
    resources: '/XObject << /Scan 4 0 R >>',
    content: 'q 612 0 0 792 0 0 cm /Scan Do Q\n',
  }
}

/** A trailer whose keys the empty password does not open. */
export const LOCKED = `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${'ab'.repeat(32)}> /U <${'cd'.repeat(32)}> >>`
