import path from 'node:path/posix'
import type { FileRecord } from '#shared/files/record.ts'
import type { Reader } from '../define.ts'
import { openArchive } from './archive.ts'

/** What macOS and Windows add by themselves. */
const CLUTTER = /(^|\/)(__MACOSX\/|\.DS_Store$|Thumbs\.db$)/

export const readZip: Reader = async (source) => {
  using archive = await openArchive(source)
  const files = archive.files.filter((file) => !CLUTTER.test(file.path))
  const namesakes = Map.groupBy(files, (file) => path.basename(file.path).toLowerCase())
  const data: FileRecord[] = []
  for (const file of files) {
    const name = path.basename(file.path)
    // A file's name has no folders, and two that are saved by their names must not become one.
    const isShared = namesakes.get(name.toLowerCase())?.length !== 1
    data.push(await source.keep({ name: isShared ? file.path.replaceAll('/', '_') : name, bytes: file.bytes() }))
    source.progress()
  }
  return { text: files.map((file) => file.path).join('\n'), data }
}
