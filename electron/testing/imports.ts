import fs from 'node:fs'
import path from 'node:path'
import type { Imported } from '#shared/api/imports.ts'
import { PendingImport } from '../service/imports/importing.ts'
import { APP_ROOT } from '../workspace/home.ts'
import { TestWorkspace } from './workspace.ts'

export function fixture(name: string): string {
  return fs.readFileSync(path.join(APP_ROOT, 'shared/imports/testing', name), 'utf8')
}

/** A workspace whose runs may reach loopback. */
export function openSpace(): TestWorkspace {
  const space = new TestWorkspace()
  space.settings({ web: { allow_private: true }, permissions: { allow: ['web'] } })
  return space
}

export async function importInto(space: TestWorkspace, source: string | object, agent?: string): Promise<Imported[]> {
  const text = typeof source === 'string' ? source : JSON.stringify(source)
  return (await PendingImport.of(space.service.workflows, { workspace: space.folder, text, agent })).write()
}
