import path from 'node:path'
import { test as appTest, expect } from '../support/app.ts'
import { answers, freePort, startProgram } from '../support/programs.js'
import { writeAlphabetModel } from './alphabet-model.ts'

const test = appTest.extend<{ llama: string }>({
  async llama({ app }, use) {
    const [file, port] = [path.join(app.root, 'alphabet.gguf'), await freePort()]
    writeAlphabetModel(file)
    const server = startProgram(process.env.STEPWELL_LLAMA_SERVER, [
      '-m',
      file,
      '--host',
      '127.0.0.1',
      '--port',
      `${port}`,
      '--metrics',
      '--threads',
      '1',
    ])
    const address = `http://127.0.0.1:${port}`
    await expect.poll(() => answers(`${address}/health`), { timeout: 60_000 }).toBe(true)
    app.writeSettings({
      model: 'local/alphabet',
      providers: { local: { base_url: `${address}/v1`, prices: { alphabet: { input: 1000, output: 1000 } } } },
    })
    app.writeFlow('f', { nodes: [{ id: 'draft', type: 'agent', instructions: 'Say something.' }] })
    await use(address)
    await server[Symbol.asyncDispose]()
  },
})

test('the agent step runs against llama-server, whose own token counts are on the receipt', async ({ app, llama }) => {
  await app.open('f')
  await app.run('Hello')
  await expect(app.runStatus).toHaveText('Done')

  const metrics = await (await fetch(`${llama}/metrics`)).text()
  const [input, output] = ['prompt_tokens_total', 'tokens_predicted_total'].map((name) =>
    Number(new RegExp(`^llamacpp:${name} (\\d+)`, 'm').exec(metrics)[1]),
  )
  const [receipt] = await app.json('runs')
  expect(receipt.output).toBe('abcdefghijklmnopqrstuvwxyz')
  expect(receipt.usage).toEqual({ input, output, cached: 0, cost_usd: (input + output) / 1000 })
  await expect(app.runPanel.getByRole('button', { name: /draft/ })).toContainText(`local/alphabet${input}${output}$`)
})

test('a prompt that is too long for llama-server fails with its reason', async ({ app, llama: _ }) => {
  expect((await app.json('run', 'f', 'word '.repeat(5000))).error).toMatch(
    /Step "draft" failed: The prompt is too long.*context size/,
  )
})

test('llama-server holds Extract to its fields and choices', async ({ app, llama: _ }) => {
  // Left to itself this model recites the alphabet, so any JSON is the server's doing. A free text would never end.
  const fields = [
    { name: 'kind', options: ['apple', 'pear'] },
    { name: 'ripe', type: 'boolean' },
  ]
  app.writeFlow('pick', { nodes: [{ id: 'pick', type: 'extract', fields }] })
  const { error, data, events } = await app.json('run', 'pick', 'A ripe pear')
  expect([error, Object.keys(data)]).toEqual([null, ['kind', 'ripe']])
  expect(['apple', 'pear', null]).toContain(data.kind)
  expect([true, false, null]).toContain(data.ripe)
  expect(events.filter(({ type }) => type === 'notice')).toEqual([])
})
