import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { importFormats } from '#shared/imports/formats.ts'
import { PROVIDER_TYPES } from '#shared/providers.ts'
import { TRIGGER_KINDS } from '#shared/triggers/registry.ts'

const ROOT = path.join(import.meta.dirname, '..')

const SOURCES = ['shared', 'electron', 'renderer']
  .flatMap((folder) => fs.globSync(`${folder}/**/*.{ts,tsx}`, { cwd: ROOT }))
  .map((file) => file.replaceAll(path.sep, '/'))
  .filter((file) => !/\.test\.|\/testing\//.test(file))

// Step types have a test of their own, beside their registry.
describe.each([
  {
    what: 'kind of trigger',
    names: TRIGGER_KINDS,
    type: 'TriggerKind',
    tables: 'triggerDefinitions|triggerRuntimes',
    owners: /^(shared\/triggers\/(kinds\/|registry|definition)|electron\/triggers\/)/,
  },
  {
    what: 'model provider',
    names: PROVIDER_TYPES,
    type: 'ProviderType',
    tables: 'providerDefinitions|providers',
    owners: /^(shared\/providers\.ts|electron\/agents\/providers\/)/,
  },
  {
    what: 'import format',
    names: Object.keys(importFormats),
    type: 'Format',
    tables: 'importFormats',
    owners: /^shared\/imports\/(formats\.ts|[\w-]+\/)/,
  },
])('a $what', ({ names, type, tables, owners }) => {
  const name = `(?:${names.join('|')})`
  // Some names are ordinary words, so this looks for the ways in which code tells one from another.
  const ways = [
    // A task, a body and a pane may each be a `form` too.
    `(?:[!=]==|case) '(?!form')${name}'`,
    String.raw`(?<=(?:trigger|source\??\.kind) )[!=]== 'form'`,
    String.raw`'${name}'(?:,| \|)\s+'${name}'`,
    String.raw`\b(?:${tables})(?:\.${name}\b|\['${name}'\])`,
    String.raw`Record<${type},|in ${type}\]`,
  ]
  const namedIn = (source: string): string[] => source.match(new RegExp(ways.join('|'), 'g')) ?? []

  test('is found where code names it', () => {
    const [first, second] = names
    for (const code of [
      `if (kind === '${first}') return`,
      `case '${second}':`,
      `['${first}', '${second}'].includes(kind)`,
      `${tables.split('|')[0]}['${first}']`,
      `const ICONS: Record<${type}, string> = {}`,
    ])
      expect(namedIn(code), code).toHaveLength(1)
  })

  test('is named by no other code, since a new one would be forgotten there', () => {
    const others = SOURCES.filter((file) => !owners.test(file))
    const found = others.flatMap((file) =>
      namedIn(fs.readFileSync(path.join(ROOT, file), 'utf8')).map((text) => `${file}: ${text}`),
    )
    expect(others).toContain('electron/service/triggers/scheduler.ts')
    expect(found, 'Add what this code needs to know to the definition.').toEqual([])
  })
})
