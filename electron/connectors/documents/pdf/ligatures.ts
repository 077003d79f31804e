import { getResolvedPDFJS } from 'unpdf'
import type { Page } from './open.ts'

const LETTER = /(?=[\p{L}\p{M}])[\p{scx=Arabic}\p{scx=Hebrew}](?<=[\u0590-\ufeff])/gu
/** Such letters, as far as the next letter of another script. */
const STRETCH = new RegExp(`${LETTER.source}(?:${LETTER.source}|\\P{L})*`, 'gu')
/** The shapes that Arabic letters take in a word, which some files give in place of the letters. */
const SHAPES = /[\ufb50-\ufdff\ufe70-\ufefc]+/g

interface Item {
  str: string
  dir: string
}

const lettersOf = (text: string): string[] => text.match(LETTER) ?? []

/**
 * PDF.js turns right-to-left text round letter by letter, and so swaps the letters of a glyph that stands for several,
 * as Arabic's lam-alef does. This puts them back, by the glyphs that the page draws.
 */
export async function mendLigatures(page: Page, items: readonly Item[]): Promise<void> {
  if (!items.some(({ str }) => str.search(LETTER) >= 0)) return
  const { OPS, normalizeUnicode } = await getResolvedPDFJS()
  const { fnArray, argsArray } = await page.getOperatorList()
  const glyphs = argsArray
    .filter((_, index) => fnArray[index] === OPS.showText)
    .flatMap(([shown]: [({ unicode?: string } | null)[]]) => shown)
    .map((glyph) => lettersOf(normalizeUnicode(glyph?.unicode ?? '')))
  const drawn = glyphs.flat().join('')
  const mended = glyphs.flatMap((letters) => letters.toReversed())

  let from = 0
  function mend(stretch: string): string {
    const letters = lettersOf(stretch).reverse().join('')
    let at = drawn.indexOf(letters, from)
    if (at < 0) return stretch
    at += letters.length
    from = at
    return stretch.replace(LETTER, (letter) => mended[--at] ?? letter)
  }
  for (const item of items) {
    const stretches = item.str.match(STRETCH) ?? []
    // They are drawn from the left.
    const whole = item.dir === 'rtl' ? stretches.reverse().map(mend).reverse() : stretches.map(mend)
    item.str = item.str
      .replace(STRETCH, () => whole.shift() ?? '')
      .replace(SHAPES, (shapes) => shapes.normalize('NFKC'))
  }
}
