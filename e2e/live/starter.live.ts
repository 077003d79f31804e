import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { parseYaml } from '#shared/flow/file/yaml.ts'
import { PROVIDER_TYPES } from '#shared/providers.ts'
import { formatSpent } from '#shared/run/usage.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { chooseModel } from '../../electron/agents/discovery.ts'
import { TestWorkspace } from '../../electron/testing/workspace.ts'
import { APP_ROOT } from '../../electron/workspace/home.ts'
import { readSettings } from '../../electron/workspace/settings.ts'
import { ensureStarter } from '../../electron/workspace/starter.ts'

// What a new user does first, with real providers and at the contributor's own cost. CONTRIBUTING.md has the variables.

const PARTS = ['KEY', 'URL', 'MODEL']
const variablesOf = (type) => PARTS.map((part) => `STEPWELL_LIVE_${type.toUpperCase().replaceAll('-', '_')}_${part}`)
const given = Object.keys(process.env).filter((name) => name.startsWith('STEPWELL_LIVE_') && process.env[name])
const wanted = PROVIDER_TYPES.filter((type) => variablesOf(type).some((name) => given.includes(name)))

const STARTER = path.join(APP_ROOT, 'workflows/starter')
const withModelSteps = fs.readdirSync(STARTER).flatMap((file) => {
  const { nodes } = parseYaml(fs.readFileSync(path.join(STARTER, file), 'utf8')).data
  return nodes.some(({ type }) => stepDefinitions[type].touches === 'model') ? file.replace('.flow.yaml', '') : []
})

test('the variables name a provider', () => {
  const known = PROVIDER_TYPES.flatMap(variablesOf)
  expect(
    given.filter((name) => !known.includes(name)),
    'variables that mean nothing',
  ).toEqual([])
  expect(wanted, `Set a key, such as ${known.find((name) => name.includes('OPENAI_KEY'))}`).not.toEqual([])
})

describe.each(wanted)('%s', (type) => {
  test.each(withModelSteps)('%s', async (name) => {
    const [key, base_url, named] = variablesOf(type).map((variable) => process.env[variable] || undefined)
    const space = new TestWorkspace()
    vi.stubEnv('STEPWELL_SECRET_LIVE_API_KEY', key)
    space.settings({ providers: { live: { type, base_url } } })
    const model = named ? `live/${named}` : (await chooseModel('live', readSettings())).model
    space.settings({ model })

    const { status, error, usage } = await space.run(name, { workspace: ensureStarter() })
    expect(status, error).toBe('done')
    expect(usage.estimated, 'whether the tokens had to be estimated').toBeUndefined()
    console.log(`${type}, ${model}: ${usage.input} tokens in, ${usage.output} out, cost ${formatSpent(usage)}`)
  })
})
