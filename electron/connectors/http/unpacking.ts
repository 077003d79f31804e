import type { Transform } from 'node:stream'
import zlib from 'node:zlib'

/** By the name in a Content-Encoding header. */
export const UNPACKERS: Record<string, () => Transform & zlib.Zlib> = {
  gzip: () => zlib.createUnzip(),
  'x-gzip': () => zlib.createUnzip(),
  deflate: () => zlib.createUnzip(),
  br: () => zlib.createBrotliDecompress(),
  zstd: () => zlib.createZstdDecompress(),
}
