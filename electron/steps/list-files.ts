import { tidyPath } from '#shared/permissions/effects.ts'
import type { Executor } from './executor.ts'

export const listFiles: Executor<'list_files'> = async (context, { path }) => {
  await context.permit({ kind: 'read', target: tidyPath(path) })
  const connector = await import('../connectors/documents/list-files.ts')
  const { deny } = context.rules()
  const files = await context.record('list', () => connector.listFiles(context.workspace, path, context.signal, deny))
  return { text: files.join('\n'), data: files }
}
