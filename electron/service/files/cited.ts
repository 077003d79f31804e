import { Refusal } from '#shared/errors.ts'
import type { RunFiles } from '#shared/files/access.ts'
import type { FileRecord } from '#shared/files/record.ts'
import { ruleAgainst } from '../../connectors/read-rules.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { readSettings } from '../../workspace/settings.ts'
import { ordinaryFile } from '../../workspace/writing.ts'
import { storeFromDisk } from './files.ts'

/** The file that a citation names, as it is now, to be looked at like an upload. A model may have written the path. */
export function citedFile(uploads: RunFiles, workspace: string, path: string): Promise<FileRecord> {
  const place = fileInWorkspace(workspace, path)
  const rule = ruleAgainst(readSettings().permissions.deny, place)
  if (rule) throw new Refusal(`The rule ${rule} denies reading ${path}.`)
  if (!ordinaryFile(place.file))
    throw new Refusal(`The workspace has no file ${path}. It has been moved, or the citation is wrong.`)
  return storeFromDisk(uploads, place.file)
}
