import { randomBytes } from 'node:crypto'

/** Short enough to type, and with no characters that look alike. */
export function newId(): string {
  const alphabet = '0123456789abcdefghjkmnpqrstvwxyz'
  return Array.from(randomBytes(12), (byte) => alphabet[byte % alphabet.length]).join('')
}
