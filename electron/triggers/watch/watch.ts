import path from 'node:path'
import { watch } from '#shared/triggers/kinds/watch.ts'
import type { SeenFile } from '#shared/triggers/records.ts'
import { defineTrigger } from '../define.ts'
import { backlogOf } from './file-changes.ts'
import { digestOfFile, folderOf, looksTheSame, makeWatchedFolder, scanFiles } from './file-scan.ts'
import { FolderWatch } from './folder-watch.ts'

export const watchTrigger = defineTrigger(watch, {
  memory: () => new FolderWatch(),
  async *poll(context, folder) {
    await folder.look(context)
    yield* folder.events(context)
  },
  queue: { hasEvents: (folder) => folder.hasReady, take: (context, folder) => folder.events(context) },
  waiting: 'Its files are waiting.',

  folder: ({ glob }) => folderOf(glob),
  prepare: ({ workspace, config }) => makeWatchedFolder(workspace, config.glob),
  backlog: backlogOf,

  async skipExisting({ workspace, config, files }, backlog) {
    // First, so that a file which lands meanwhile is not passed over.
    const found = await scanFiles(workspace, config.glob)
    for (const place of await backlog()) found.delete(place)
    const seen = files.all()
    const passedOver = new Map<string, SeenFile>()
    for (const [place, scanned] of found) {
      if (!looksTheSame(seen.get(place), scanned))
        passedOver.set(place, { ...scanned, digest: await digestOfFile(path.join(workspace, place)) })
    }
    return () => {
      for (const [place, file] of passedOver) files.see(place, file)
    }
  },

  /** A new glob holds from now on, and does not reach back. */
  async edited({ workspace, config, files }, before) {
    const known = before && (await scanFiles(workspace, before.glob))
    const found = await scanFiles(workspace, config.glob)
    return () => {
      for (const [place, scanned] of found) if (!known?.has(place)) files.see(place, { ...scanned, digest: null })
    }
  },
})
