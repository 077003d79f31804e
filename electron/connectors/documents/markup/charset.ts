import { charsetOf } from '../../http/body.ts'
import type { Source } from '../define.ts'

/** HTML and XML may name their own encoding. */
export function markupText(source: Source): string {
  return source.text('text' in source.content ? undefined : charsetOf(source.bytes(), 'text/html'))
}
