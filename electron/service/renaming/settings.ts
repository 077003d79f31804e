import fs from 'node:fs'
import path from 'node:path'
import { withValue } from '#shared/flow/edit/data.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { placeOf, type Rename, renamedNames } from '#shared/references.ts'
import { isSame, type Json, type JsonObject } from '#shared/value.ts'
import { listAgentFiles } from '../../workspace/agent-files.ts'
import { parseSettingsYaml, settingsFile, workspaceKey } from '../../workspace/settings.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'
import { type Document, inYaml } from './documents.ts'

function has(workspace: string, { kind, from }: Rename): boolean {
  return kind === 'agents'
    ? listAgentFiles(workspace, kind).some(({ name }) => name === from)
    : fs.existsSync(path.join(workspace, placeOf(kind, from)))
}

/** The user's settings hold for every workspace. What they say of a name stays while one of the `others` has that name. */
export function settingsDocument(workspace: string, others: readonly string[]): Document {
  function renamedSettings(before: JsonObject, rename: Rename): JsonObject {
    let after: Json | undefined = before
    const isShared = others.some((other) => has(other, rename))
    const ownAgent = ['workspaces', workspaceKey(settingsOrDefaults(), workspace), 'agent']
    for (const place of [['agent'], ownAgent]) {
      const agent = valueAt(before, place) ?? null
      const renamed = renamedNames('agents', agent, rename)
      if (renamed === agent) continue
      if (place === ownAgent || !isShared) after = withValue(after, place, renamed)
      else if (!valueAt(before, ownAgent)) after = withValue(after, ownAgent, renamed)
    }
    for (const verdict of ['allow', 'ask', 'deny']) {
      const rules = valueAt(before, ['permissions', verdict])
      const renamed = renamedNames('permissions', rules ?? null, rename)
      if (!Array.isArray(rules) || !Array.isArray(renamed) || isSame(rules, renamed)) continue
      const both = [...rules, ...renamed.filter((rule) => !rules.includes(rule))]
      after = withValue(after, ['permissions', verdict], isShared ? both : renamed)
    }
    return after as JsonObject
  }
  return { by: 'settings', name: 'Settings', file: settingsFile(), rewrite: inYaml(parseSettingsYaml, renamedSettings) }
}
