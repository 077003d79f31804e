import { expect, test } from 'vitest'
import { citationAt, citationLink, citationsIn } from '#shared/citations.ts'
import { passagesOf } from './passages.ts'

test.each([
  ['sentences', 'The rent is due. '.repeat(500)],
  ['lines', Array.from({ length: 900 }, (_, at) => `${at % 7 ? '' : '\n'}row ${at}`).join('\r\n')],
  ['no break', '𠮷😀租'.repeat(2000)],
])('the passages of %s hold all of it, each from its line', (_, text) => {
  const passages = passagesOf(text)
  const bare = (some: string): string => some.replace(/\s/g, '')
  expect(bare(passages.map((passage) => passage.text).join(''))).toBe(bare(text))
  for (const passage of passages) {
    expect([Buffer.byteLength(passage.text) <= 1500, passage.text.isWellFormed()]).toEqual([true, true])
    expect(text.split('\n')[passage.line - 1]).toContain(passage.text.split('\n')[0])
  }
})

test.each([{ path: 'a b/[1] (50%) #2?.pdf', page: 3 }, { path: '文件/c:d_e.md', line: 40 }, { path: 'a.docx' }])(
  'a citation of $path is read back',
  (citation) => expect(citationsIn(`See ${citationLink(citation)}, and [more](about.html).`)).toEqual([citation]),
)

test.each(['https://example.com/a.pdf#page=1', '/etc/passwd', 'a.pdf#page=0', '%E0', '#page=1'])(
  '%s is no citation',
  (address) => expect(citationAt(address)).toBeUndefined(),
)
