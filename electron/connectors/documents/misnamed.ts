import fs from 'node:fs'
import { fileTypeFromBuffer, fileTypeFromFile } from 'file-type'
import { extensionOf, type FormatName, fileFormats, knownFormat } from '#shared/file-formats.ts'
import type { Document } from './define.ts'

const ENCRYPTED = Buffer.from('EncryptedPackage', 'utf16le')

const WEB_PAGE = /^\s*<(!doctype html|html)\b/i

function isWebPage(document: { file: string } | { bytes: Uint8Array }): boolean {
  const head = Buffer.alloc(512)
  if ('file' in document) {
    const handle = fs.openSync(document.file, 'r')
    try {
      fs.readSync(handle, head)
    } finally {
      fs.closeSync(handle)
    }
  } else head.set(document.bytes.subarray(0, head.length))
  return WEB_PAGE.test(head.toString())
}

/** Why a file could not be read in that format, if its bytes show that it is something else. */
export async function otherKind(document: Document, format: FormatName): Promise<string | undefined> {
  if ('text' in document) return undefined
  const { name } = document
  const finding = 'file' in document ? fileTypeFromFile(document.file) : fileTypeFromBuffer(document.bytes)
  const kind = await finding.catch(() => undefined)
  if (kind?.ext === 'cfb') {
    // Office keeps its older files, and its locked ones, in the same kind of container.
    const bytes = 'file' in document ? fs.readFileSync(document.file) : Buffer.from(document.bytes)
    return bytes.includes(ENCRYPTED)
      ? `${name} is locked with a password. Save a copy without one.`
      : `${name} is in an old format of Office. Open it there, and save it as .docx or .xlsx.`
  }
  if (!kind && !fileFormats[format].isText && isWebPage(document))
    return `${name} is not ${fileFormats[format].label}, but a web page. A site may have sent its login or an error in its place: download it again.`
  const found = kind && (knownFormat(`.${kind.ext}`) ?? 'binary')
  const { label, isText, extensions } = fileFormats[format]
  // Many formats are a zip inside, and a damaged one is told only as that.
  if (!kind || !found || fileFormats[found].isText || extensions.includes(kind.ext)) return undefined
  if (kind.ext === 'zip' && !isText && extensions.some((extension) => extension.endsWith('x'))) return undefined
  const isNamedRight = fileFormats[found].extensions.includes(extensionOf(name))
  const cure = isNamedRight ? 'Leave "as" out, or change it.' : `Give it a name that ends in .${kind.ext}.`
  return `${name} is not ${label}, but a .${kind.ext} file. ${cure}`
}
