import type { FILE_VALUE_CALLS } from '#shared/api/file-values.ts'
import type { Handlers } from '#shared/api.ts'
import type { Runs } from '../runs/runs.ts'
import { citedFile } from './cited.ts'

export function fileValueCalls(runs: Runs): Handlers<keyof typeof FILE_VALUE_CALLS> {
  const { files } = runs
  return {
    'files.upload': (piece) => files.fromWindow.add(piece),
    async 'files.preview'({ file, run, page, line }) {
      const { previewOf } = await import('./previews.ts')
      return previewOf(await files.open(file, run), page, line)
    },
    'files.cited': ({ run, path }) => citedFile(files.uploads, runs.row(run).workspace, path),
  }
}
