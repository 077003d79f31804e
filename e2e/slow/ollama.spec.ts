import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test as appTest, expect } from '../support/app.ts'
import { answers, freePort, startProgram } from '../support/programs.js'
import { writeAlphabetModel } from './alphabet-model.ts'

const ALPHABET = 'abcdefghijklmnopqrstuvwxyz'
/** This model takes a token for each character. Ollama gives it 4,096 unless it is asked for more. */
const LONG = 'the tenant pays rent '.repeat(1000)

const test = appTest.extend<{ ollama: string }>({
  async ollama({ app }, use) {
    const [cwd, address] = [path.join(app.root, 'ollama'), `http://127.0.0.1:${await freePort()}`]
    fs.mkdirSync(cwd)
    writeAlphabetModel(path.join(cwd, 'alphabet.gguf'), 32_768)
    fs.writeFileSync(
      path.join(cwd, 'Modelfile'),
      'FROM ./alphabet.gguf\nTEMPLATE "{{ .System }}{{ .Prompt }}."\nPARAMETER num_thread 1\n',
    )
    const env = {
      PATH: process.env.PATH,
      HOME: cwd,
      OLLAMA_HOST: address,
      OLLAMA_NO_CLOUD: '1',
      OLLAMA_CONTEXT_LENGTH: '4096',
    }
    await using _server = startProgram(process.env.STEPWELL_OLLAMA, ['serve'], { env })
    await expect.poll(() => answers(`${address}/api/version`), { timeout: 60_000 }).toBe(true)
    execFileSync(process.env.STEPWELL_OLLAMA, ['create', 'alphabet'], { cwd, env, stdio: 'pipe' })
    app.writeSettings({ model: 'local/alphabet', providers: { local: { type: 'ollama', base_url: address } } })
    app.writeFlow('sum', { nodes: [{ id: 'sum', type: 'summarize' }] })
    await use(address)
  },
})

test('a prompt longer than Ollama’s default context is read whole', async ({ app, ollama }) => {
  const short = await app.json('run', 'sum', '.')
  const long = await app.json('run', 'sum', `${LONG}.`)
  expect([long.error, long.output, long.usage.input - short.usage.input]).toEqual([null, ALPHABET, LONG.length])

  // As the release stored a server that it had found.
  app.writeSettings({
    model: 'ollama/alphabet',
    providers: { ollama: { type: 'openai-compatible', base_url: `${ollama}/v1` } },
  })
  expect((await app.json('run', 'sum', `${LONG}.`)).usage).toEqual(long.usage)
})

test('a prompt that Ollama cannot hold, or cuts, fails the step', async ({ app, ollama }) => {
  expect((await app.json('run', 'sum', LONG.repeat(2))).error).toContain('The prompt is too long for local/alphabet')

  // Neither its name nor its port says what this is, so it is called at /v1, where it cuts the prompt and answers.
  app.writeSettings({ model: 'local/alphabet', providers: { local: { base_url: `${ollama}/v1` } } })
  expect((await app.json('run', 'sum', LONG.repeat(2))).error).toMatch(/The prompt was cut short.*"type: ollama"/)
})

test('Ollama holds Extract to its fields, and its faults are explained', async ({ app, ollama: _ }) => {
  app.writeFlow('pick', {
    nodes: [{ id: 'pick', type: 'extract', fields: [{ name: 'kind', options: ['apple', 'pear'] }] }],
  })
  const { error, data } = await app.json('run', 'pick', 'A ripe pear')
  expect([error, Object.keys(data)]).toEqual([null, ['kind']])

  for (const [step, words] of [
    [{ tools: ['read_file'] }, 'cannot use tools'],
    [{ model: 'local/other' }, 'has no model local/other'],
  ]) {
    app.writeFlow('ask', { nodes: [{ id: 'ask', type: 'agent', instructions: 'Say something.', ...step }] })
    expect((await app.json('run', 'ask')).error).toContain(words)
  }
})
