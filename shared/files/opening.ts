import { extensionOf } from '../file-formats.ts'
import { safeName } from './record.ts'

/** Pictures, sound, plain text and documents with no macros. A page, a drawing in SVG and an archive can hold programs. */
const PASSIVE =
  /^(pdf|png|jpe?g|gif|webp|bmp|tiff?|heic|avif|txt|md|log|[ct]sv|jsonl?|ya?ml|docx|xlsx|pptx|mp[34]|wav|m4a|mov)$/

/** Whether a stranger's file may be handed to the program that the system has for its name. */
export function isSafeToOpen(name: string): boolean {
  return PASSIVE.test(extensionOf(safeName(name)))
}
