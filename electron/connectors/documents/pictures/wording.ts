import { listed } from '#shared/wording.ts'

export const RECOGNISED = 'Read by OCR, which can mistake a letter or a digit.'
export const DOUBTFUL =
  'OCR was unsure of many words. Check them, and make a sharper scan or add its language in Settings.'

export function doubtOf(numbers: readonly string[]): string {
  return `OCR was unsure of ${listed([...new Set(numbers)].map((number) => `"${number}"`))}. Check each against the scan.`
}
