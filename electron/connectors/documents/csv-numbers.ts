import { isInexact } from '#shared/value.ts'

const POINT = /^(?:\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d{2})+,\d{3})(?:\.\d*)?(?:e[-+]?\d+)?$/i
const COMMA = /^(?:\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d*)?(?:e[-+]?\d+)?$/i
const CURRENCY = /(?:US|R|A|C)?\p{Sc}|^(?:EUR|USD|GBP|CHF)|(?:EUR|USD|GBP|CHF)$/u
const SIGNED = /^(?:\((.*)\)|-(.*)|(.*)-)$/

type Reading = number | string | undefined

/** What a cell is if its decimal mark is a point, and what if it is a comma. */
export function numberReadings(cell: string): [Reading, Reading] {
  // The commonest two kinds need none of the work below.
  if (/^\d{1,15}$/.test(cell)) return [Number(cell), Number(cell)]
  if (/^\d{1,15}\.\d\d?$/.test(cell)) return [Number(cell), undefined]
  const bare = cell
    .replace(/^'/, '')
    .replace(/[\uff01-\uff5e]/g, (fullWidth) => fullWidth.normalize('NFKC'))
    .replace(CURRENCY, '')
    .replace(/[−–]/g, '-')
    .replaceAll('’', "'")
    .replace(/\s/g, ' ')
    .trim()
  const negated = SIGNED.exec(bare)?.slice(1).join('')
  const digits = (negated ?? bare.replace(/^\+/, '')).trim()
  const read = (plain: string): Reading => {
    const source = `${negated === undefined ? '' : '-'}${plain}`
    if (plain === '' || !Number.isFinite(Number(source))) return undefined
    // As in JSON, a whole number too large to hold keeps its digits.
    return isInexact(Number(source), source) ? source : Number(source) + 0
  }
  return [
    POINT.test(digits) ? read(digits.replace(/[, ']/g, '')) : undefined,
    COMMA.test(digits) ? read(digits.replace(/[. ']/g, '').replace(',', '.')) : undefined,
  ]
}
