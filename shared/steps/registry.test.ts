import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { STEP_TYPES } from './registry.ts'

const ROOT = path.join(import.meta.dirname, '../..')

/** The two registries, and the agents' tools, some of which have a step type's name. Importers write steps. */
const MAY_NAME_TYPES = /^(shared\/(steps|imports)\/|electron\/steps\/|shared\/agents\/tools\.ts)|\.test\.|\/testing\//

const NAME = `(?:${STEP_TYPES.join('|')})`
const SUBJECT = String.raw`(?:(?<![\w.])type|\b(?:step|entry|node)\??\.type|stepTypeOf\([^)]*\))`

// Many names are ordinary words, so this looks for the ways in which code tells one type from another.
const WAYS = [
  `${SUBJECT} [!=]== '${NAME}'`,
  String.raw`switch \(${SUBJECT}\) \{\s+case '${NAME}'`,
  String.raw`\['${NAME}'(?:,\s+'${NAME}')+,?\s*\]`,
  String.raw`[(/^]${NAME}(?:\|${NAME})+[)/$]`,
  String.raw`stepDefinitions(?:\.${NAME}\b|\['${NAME}'\])`,
  String.raw`Record<StepType,|in StepType\]`,
  `(?<!type: )'(?=[a-z0-9]+_)${NAME}'`,
]

function typesNamedIn(source: string): string[] {
  return source.match(new RegExp(WAYS.join('|'), 'g')) ?? []
}

test.each([
  "if (node.step.type === 'stop') return",
  "stepTypeOf(entry) !== 'data'",
  "switch (type) {\n  case 'email':",
  "new Set(['set', 'timer'])",
  '/^(agent|refine)$/.test(type)',
  'stepDefinitions.script.label',
  'const HINTS: Partial<Record<StepType, string>> = {}',
  "types.includes('api_call')",
])('%j counts as naming a type', (source) => {
  expect(typesNamedIn(source)).toHaveLength(1)
})

test('no other code asks for a step type by its name, since a new type would be forgotten there', () => {
  const files = ['shared', 'electron', 'renderer']
    .flatMap((folder) => fs.globSync(`${folder}/**/*.{ts,tsx}`, { cwd: ROOT }))
    .map((file) => file.replaceAll(path.sep, '/'))
    .filter((file) => !MAY_NAME_TYPES.test(file))
  const found = files.flatMap((file) =>
    typesNamedIn(fs.readFileSync(path.join(ROOT, file), 'utf8')).map((text) => `${file}: ${text}`),
  )
  expect(files).toContain('shared/run/routing.ts')
  expect(found, 'Add what this code needs to know to StepDefinition.').toEqual([])
})
