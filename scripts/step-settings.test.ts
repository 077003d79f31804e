import { expect, test } from 'vitest'
import { STEP_GROUPS } from '#shared/steps/definition.ts'
import { STEP_TYPES, stepDefinitions } from '#shared/steps/registry.ts'

const HEAD = `# The settings of each step

This page is made from the step definitions, by \`npm run test:unit -- step-settings -u\`. Keys in bold are required.
[Steps](steps.md) has the keys that every step shares, and what each type gives.`

const code = (text) => `\`${text}\``
const listed = (words) => words.map(code).join(', ')

function row([key, { label, required, evaluation, takesSecrets, help, choices, variants }]) {
  const takes = [evaluation && 'templates', takesSecrets && 'secrets'].filter(Boolean).join(', ')
  const notes = [
    choices && `One of ${listed(choices.map(({ value }) => value))}.`,
    variants && `Its \`type\` is one of ${listed(Object.keys(variants))}.`,
    help?.replace(/[|<*]/g, '\\$&'),
  ]
  return `| ${required ? `**${code(key)}**` : code(key)} | ${label} | ${takes} | ${notes.filter(Boolean).join(' ')} |`
}

function section(type) {
  const { label, description, settings } = stepDefinitions[type]
  const rows = Object.entries(settings).map(row)
  const table = ['| Key | In the inspector | Takes | Notes |', '|---|---|---|---|', ...rows].join('\n')
  return [`### ${label}: ${code(type)}`, description, ...(rows.length > 0 ? [table] : [])]
}

test('the page of settings is that of the definitions', async () => {
  const groups = STEP_GROUPS.flatMap((group) => [
    `## ${group}`,
    ...STEP_TYPES.filter((type) => stepDefinitions[type].group === group).flatMap(section),
  ])
  await expect(`${[HEAD, ...groups].join('\n\n')}\n`).toMatchFileSnapshot('../docs/step-settings.md')
})
