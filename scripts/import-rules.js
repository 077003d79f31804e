// Turns the table in layers.js into rules for Biome. With `--check` it only says whether they are up to date.
import fs from 'node:fs'
import path from 'node:path'
import { SIDES } from './layers.js'
import { giveUp, root } from './setup/project.js'

/** @typedef {import('./layers.js').Side} Side */

// It is committed, so that an editor's Biome works before any script has run.
const RULES_FILE = 'scripts/import-rules.generated.json'

/** @param {string} name */
const isFile = (name) => /\.tsx?$/.test(name)

/** @param {string} files @param {Side} side @param {string[]} group @param {string} message */
function refusing(files, { hasNode }, group, message) {
  const rules = {
    ...(!hasNode && { correctness: { noNodejsModules: 'error' } }),
    style: { noRestrictedImports: { level: 'error', options: { patterns: [{ group, message }] } } },
  }
  return { includes: [files, '!**/*.test.ts', '!**/testing/**'], linter: { rules } }
}

/**
 * Biome matches an import as it is written, so each depth needs a rule of its own. That refuses every path that
 * leads out of the folder, but for those to a lower layer.
 * @param {string} top @param {Side} side @param {string} name @param {string[]} lower
 */
function rulesOfLayer(top, side, name, lower) {
  const barred = Object.entries(side.only ?? {}).flatMap(([what, users]) => (users.includes(name) ? [] : [what]))
  const packages = [...side.refused, ...barred.filter((what) => !side.layers.flat().includes(what))]
  const allowed = lower.filter((folder) => !barred.includes(folder))
  return Array.from({ length: isFile(name) ? 1 : side.depth }, (_, level) => {
    const files = path.posix.join(top, name, isFile(name) ? '' : '*/'.repeat(level).concat('*'))
    const waysOut = isFile(name) ? ['./**', '../**'] : [`${'../'.repeat(level + 1)}**`, './../**']
    const ways = allowed.map((folder) => path.posix.relative(path.posix.dirname(files), `${top}/${folder}`))
    const group = [
      ...packages.flatMap((each) => [each, `${each}/**`]),
      ...waysOut,
      '!**/package.json',
      ...ways.map((way) => `!${way.startsWith('.') ? way : `./${way}`}/**`),
    ]
    return refusing(files, side, group, 'This import goes against the layers in scripts/layers.js.')
  })
}

/** Of the rules that match a file, the last holds. */
function rulesText() {
  const overrides = Object.entries(SIDES).flatMap(([top, side]) => [
    refusing(`${top}/**`, side, ['**'], 'Give this folder a row in scripts/layers.js, and run `npm run format`.'),
    ...side.layers.flatMap((row, index) =>
      row.flatMap((name) => rulesOfLayer(top, side, name, side.layers.slice(index + 1).flat())),
    ),
  ])
  return `{ "overrides": [\n${overrides.map((each) => JSON.stringify(each)).join(',\n')}\n] }\n`
}

const file = path.join(root, RULES_FILE)
if (!process.argv.includes('--check')) fs.writeFileSync(file, rulesText())
else if (fs.readFileSync(file, 'utf8') !== rulesText())
  giveUp(`${RULES_FILE} is not what scripts/layers.js makes. Run \`npm run format\`.`)
