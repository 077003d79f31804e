import { UPLOAD_PIECE_BYTES } from '#shared/api/file-values.ts'
import { type FileRecord, fileTooLarge, LARGEST_FILE } from '#shared/files/record.ts'
import { call } from '../core/api.ts'

const underWay = new Set<Promise<boolean>>()

/** In pieces, so that neither the window nor the main process holds it whole. */
export async function upload(file: File, onProgress: (share: number) => void): Promise<FileRecord> {
  const { name, size } = file
  if (size > LARGEST_FILE) throw new Error(fileTooLarge(name))
  const id = crypto.randomUUID()
  for (let start = 0; ; start += UPLOAD_PIECE_BYTES) {
    const end = start + UPLOAD_PIECE_BYTES
    onProgress(start / (size || 1))
    const piece = await file
      .slice(start, end)
      .arrayBuffer()
      .catch(() => Promise.reject(new Error(`${name} cannot be read. It may be a folder, or have changed just now.`)))
    const stored = await call('files.upload', { id, name, bytes: new Uint8Array(piece), isLast: end >= size })
    if (stored) return stored
  }
}

/** `work` gives whether it went well. */
export function holdStartsUntil(work: Promise<boolean>): void {
  underWay.add(work)
  void work.finally(() => underWay.delete(work))
}

/** A run must not start without a file that is still on its way. False if one did not arrive. */
export async function uploadsArrived(): Promise<boolean> {
  return (await Promise.all(underWay)).every(Boolean)
}
