import type { FILE_VALUE_CALLS } from '#shared/api/file-values.ts'
import type { Handlers } from '#shared/api.ts'
import type { Files } from './files.ts'

export function fileValueCalls(files: Files): Handlers<keyof typeof FILE_VALUE_CALLS> {
  return {
    'files.upload': (piece) => files.fromWindow.add(piece),
    async 'files.preview'({ file, run, page }) {
      const { previewOf } = await import('./previews.ts')
      return previewOf(await files.open(file, run), page)
    },
  }
}
