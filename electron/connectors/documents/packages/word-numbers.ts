import { load } from 'cheerio'

// Word stores how to count, and not the numbers. Counted afresh in Markdown, clause 4.2 would become 1.

interface Level {
  format: string
  /** Such as `%1.%2`. */
  pattern: string
  start: number
}

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
})

function roman(number: number): string {
  const [letters, worth] = ROMAN.find(([, value]) => value <= number) ?? ['', 0]
  return worth === 0 ? '' : letters + roman(number - worth)
}

function spelled(number: number, format: string): string {
  if (format === 'none') return ''
  if (number < 1 || number > 3999) return String(number)
  const letter = String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26))
  const text = format.endsWith('Roman') ? roman(number) : format.endsWith('Letter') ? letter : String(number)
  return format.startsWith('upper') ? text.toUpperCase() : text.padStart(format === 'decimalZero' ? 2 : 0, '0')
}

/** Writes each numbered paragraph's number into its text, and leaves only the bullets as lists. */
export function withNumbersWritten(parts: { document: string; numbering: string; styles: string }): {
  document: string
  numbering: string
} {
  const [$, numbering, styles] = [
    load(parts.document, { xml: true }),
    load(parts.numbering, { xml: true }),
    load(parts.styles, { xml: true }),
  ]
  type Found = ReturnType<ReturnType<typeof $.root>['find']>
  const value = (within: Found | undefined, path: string): string | undefined =>
    within?.find(`> ${path.replaceAll('w:', 'w\\:')}`).attr('w:val')
  const byId = (within: typeof $, tag: string, key: string): Map<string | undefined, Found> =>
    new Map(Array.from(within(`w\\:${tag}`), (element) => [within(element).attr(`w:${key}`), within(element) as Found]))
  const lists = byId(numbering, 'num', 'numId')
  const designs = byId(numbering, 'abstractNum', 'abstractNumId')
  const stylesById = byId(styles, 'style', 'styleId')

  function setting(paragraph: Found, name: string): string | undefined {
    const path = `w:pPr > w:numPr > w:${name}`
    let [found, style] = [value(paragraph, path), stylesById.get(value(paragraph, 'w:pPr > w:pStyle'))]
    for (let depth = 0; found === undefined && style && depth < 20; depth++)
      [found, style] = [value(style, path), stylesById.get(value(style, 'w:basedOn'))]
    return found
  }

  function designOf(list: Found | undefined): Found | undefined {
    const design = designs.get(value(list, 'w:abstractNumId'))
    const linked = value(stylesById.get(value(design, 'w:numStyleLink')), 'w:pPr > w:numPr > w:numId')
    return linked ? designs.get(value(lists.get(linked), 'w:abstractNumId')) : design
  }

  function levelOf(list: Found, depth: number): Level & { restart?: string } {
    const override = list.find(`> w\\:lvlOverride[w\\:ilvl="${depth}"]`)
    const own = override.find('> w\\:lvl')
    const level = own.length > 0 ? own : designOf(list)?.find(`> w\\:lvl[w\\:ilvl="${depth}"]`)
    return {
      format: value(level, 'w:numFmt') ?? 'decimal',
      pattern: value(level, 'w:lvlText') ?? '',
      start: Number(value(level, 'w:start') ?? 0),
      restart: value(override, 'w:startOverride'),
    }
  }

  /** Lists of one design count on from each other, unless one says where it starts. */
  const counts = new Map<Found | undefined, number[]>()
  const begun = new Set<string>()
  // A text box is there twice, and Mammoth reads the other.
  $('mc\\:Choice').remove()
  for (const element of $('w\\:p').toArray()) {
    const paragraph = $(element) as Found
    const id = setting(paragraph, 'numId')
    const list = lists.get(id)
    if (!list || paragraph.find('> w\\:pPr > w\\:rPr > w\\:del').length > 0) continue
    const depth = Math.min(8, Number(setting(paragraph, 'ilvl')) || 0)
    const { format, pattern, start, restart } = levelOf(list, depth)
    const count = (counts.get(designOf(list)) ?? []).slice(0, depth + 1)
    const restarts = restart !== undefined && !begun.has(`${id} ${depth}`)
    count[depth] = restarts ? Number(restart) : (count[depth] ?? start - 1) + 1
    begun.add(`${id} ${depth}`)
    counts.set(designOf(list), count)
    if (format === 'bullet') continue
    const label = pattern.replace(/%(\d)/g, (_, place: string) => {
      const level = levelOf(list, Number(place) - 1)
      count[Number(place) - 1] ??= level.start
      return spelled(count[Number(place) - 1] ?? level.start, level.format)
    })
    const run = $('<w:r><w:t xml:space="preserve"/></w:r>')
    run.children().text(`${label} `)
    paragraph.children('w\\:pPr').after(run)
  }
  numbering('w\\:lvl')
    .filter((_, level) => value(numbering(level) as Found, 'w:numFmt') !== 'bullet')
    .remove()
  return { document: $.xml(), numbering: numbering.xml() }
}
