import type { Source } from '../define.ts'
import { DOUBTFUL, doubtOf, RECOGNISED } from '../pictures/wording.ts'

const REMARKS = {
  recognised: ['notice', RECOGNISED],
  doubtful: ['warning', DOUBTFUL],
  damaged: ['warning', 'The file is damaged here, and some text may be missing.'],
  unmapped: ['warning', 'A font does not say which letters some of its shapes are. They are given as \uFFFD.'],
  wordless: ['warning', 'OCR could read nothing here. If it is a scan, add its language in Settings.'],
  pictures: ['notice', 'There are large pictures, and what they show is not in the text.'],
} as const

type Remark = keyof typeof REMARKS

/** Gathers what there is to say of a document's pages, so that each thing is said once. */
export class PageRemarks {
  readonly #pages = new Map<Remark, number[]>()
  readonly #unsure = new Map<number, readonly string[]>()

  add(remark: Remark, page: number): void {
    this.#pages.set(remark, [...(this.#pages.get(remark) ?? []), page])
  }

  doubt(numbers: readonly string[], page: number): void {
    if (numbers.length > 0) this.#unsure.set(page, numbers)
  }

  has(remark: Remark): boolean {
    return this.#pages.has(remark)
  }

  tell({ name, note }: Source): void {
    const place = (pages: number[]): string => `${name}, ${pages.length === 1 ? 'page' : 'pages'} ${ranges(pages)}`
    for (const [remark, pages] of this.#pages) {
      const [kind, words] = REMARKS[remark]
      note(kind, `${place(pages)}: ${words}`)
    }
    if (this.#unsure.size > 0)
      note('warning', `${place([...this.#unsure.keys()])}: ${doubtOf([...this.#unsure.values()].flat())}`)
  }
}

function ranges(pages: readonly number[]): string {
  const firsts = pages.filter((page, index) => pages[index - 1] !== page - 1)
  const lasts = pages.filter((page, index) => pages[index + 1] !== page + 1)
  return firsts.map((first, index) => (first === lasts[index] ? first : `${first}–${lasts[index]}`)).join(', ')
}
