import { createHash, hash } from 'node:crypto'
import fs from 'node:fs'
import type { FileVersion } from '#shared/run/files.ts'
import { ordinaryFile } from './writing.ts'

export function versionOf(bytes: Uint8Array): NonNullable<FileVersion> {
  return { digest: hash('sha256', bytes), size: bytes.length }
}

async function digestOfStart(file: string, size: number): Promise<string> {
  const digest = createHash('sha256')
  if (size > 0) for await (const chunk of fs.createReadStream(file, { end: size - 1 })) digest.update(chunk)
  return digest.digest('hex')
}

export async function versionOnDisk(file: string): Promise<FileVersion> {
  const stats = ordinaryFile(file)
  return stats ? { digest: await digestOfStart(file, stats.size), size: stats.size } : null
}

export async function isAtVersion(file: string, version: FileVersion): Promise<boolean> {
  const stats = ordinaryFile(file)
  if (!stats || !version) return !stats && !version
  const { digest, size, added = 0 } = version
  return stats.size === size + added && (await digestOfStart(file, size)) === digest
}
