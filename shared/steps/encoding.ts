import type { Complain } from '../schema/setting.ts'

export function checkEncoding(encoding: string | undefined, complain: Complain): void {
  try {
    new TextDecoder(encoding || undefined)
  } catch {
    complain(['encoding'], `There is no encoding "${encoding}". Use one such as utf-8, utf-16le or windows-1252.`)
  }
}
