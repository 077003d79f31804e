import { hash, randomBytes } from 'node:crypto'

/** Short enough to type, and with no characters that look alike. */
function spelled(bytes: Buffer): string {
  const alphabet = '0123456789abcdefghjkmnpqrstvwxyz'
  return Array.from(bytes.subarray(0, 12), (byte) => alphabet[byte % alphabet.length]).join('')
}

export function newId(): string {
  return spelled(randomBytes(12))
}

/** The same words always give the same id. */
export function idFrom(...words: string[]): string {
  return spelled(hash('sha256', JSON.stringify(words), 'buffer'))
}
