import path from 'node:path'
import { watch } from 'chokidar'
import { messageOf } from '#shared/errors.ts'

/** Tells of changes to a file, or in a folder, that lies below `root` and need not exist yet. Returns how to stop. */
export function watchBelow(root: string, watched: string, onChange: () => void): () => void {
  const target = path.join(root, watched)
  const isOnTheWay = (file: string): boolean => `${target}${path.sep}`.startsWith(path.join(file, path.sep))
  const ignored = (file: string): boolean => !isOnTheWay(file) && path.dirname(path.normalize(file)) !== target
  let timer: NodeJS.Timeout | undefined
  // An editor's save is several events, and chokidar drops those that follow one another within 50 ms.
  const tellSoon = (): void => {
    clearTimeout(timer)
    timer = setTimeout(onChange, 80)
  }
  // Whatever changed before the watch was ready is caught by telling then too.
  const watcher = watch(root, { ignored, ignoreInitial: true })
    .on('all', tellSoon)
    .on('ready', tellSoon)
    .on('error', (error) => process.emitWarning(messageOf(error)))
  return () => {
    clearTimeout(timer)
    void watcher.close()
  }
}
