import fs from 'node:fs/promises'
import path from 'node:path'
import { withoutEffect } from '#shared/errors.ts'
import type { RunFiles } from '#shared/files/access.ts'
import { fileKey, filesInText, isFile, replaceFiles } from '#shared/files/record.ts'
import { jsonOf } from '#shared/value.ts'
import { scratchFolder } from '../../workspace/scratch.ts'

/** Gives `work` the texts with a path in place of each file. Those are copies, which it may change, and go when it ends. */
export async function withFilesAsPaths<T>(
  files: RunFiles,
  texts: string[],
  work: (texts: string[]) => Promise<T>,
): Promise<T> {
  const given = filesInText(...texts).filter(files.has)
  if (given.length === 0) return work(texts)
  const folder = scratchFolder()
  const paths = new Map<string, string>()
  async function copyAll(): Promise<void> {
    for (const [index, record] of given.entries()) {
      const file = await files.open(record)
      const copy = path.join(folder, String(index + 1), file.name)
      await fs.mkdir(path.dirname(copy))
      await fs.copyFile(file.path, copy, fs.constants.COPYFILE_FICLONE)
      paths.set(fileKey(record), copy)
    }
  }
  function withPaths(text: string): string {
    const data = jsonOf(text)
    const staysJson = data !== null && !isFile(data)
    return replaceFiles(text, (file) => {
      const copy = paths.get(fileKey(file))
      return copy && !staysJson ? copy : JSON.stringify(copy ?? file)
    })
  }
  try {
    await copyAll().catch((error: unknown) => Promise.reject(withoutEffect(error)))
    return await work(texts.map(withPaths))
  } finally {
    await fs.rm(folder, { recursive: true, force: true })
  }
}
