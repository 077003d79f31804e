import { createCanvas, loadImage } from '@napi-rs/canvas'
import { expect, test } from 'vitest'
import { pdfOf } from '../connectors/documents/testing/pdf.ts'
import { inLine } from '../testing/flows.ts'
import { onTheWire, says } from '../testing/wire.ts'
import { TestWorkspace } from '../testing/workspace.ts'

const PICTURE = createCanvas(4000, 1000).toBuffer('image/png')
const PDF = pdfOf(['Total 812.40'])
const read = (path: string) => ({ id: 'read', type: 'read_file', path, as: 'file' })
const ask = { id: 'ask', type: 'agent', instructions: 'Read it.', tools: [] }

/** What the user's message of each request held. */
async function asking(name: string, bytes: Uint8Array | string, script = (_request): unknown => 'ok') {
  const space = new TestWorkspace({ f: inLine(read(name), ask) })
  space.write(name, bytes)
  const model = await space.model((request) => script(request))
  return { space, model, sent: () => model.requests.map(({ body }) => JSON.stringify(body.messages.at(-1).content)) }
}

test('a picture goes as one of 2,000 pixels at most, is not journalled, and replays in a test', async () => {
  const { space, sent } = await asking('a.png', PICTURE, () => ({ text: 'ok', input: 0 }))
  const { run, usage } = await space.run('f')
  const image = await loadImage(Buffer.from(/data:image\/jpeg;base64,([^"]+)/.exec(sent()[0])[1], 'base64'))
  expect([image.width, image.height]).toEqual([2000, 500])
  expect(sent()[0]).not.toContain('$file')
  expect(JSON.stringify(space.service.runs.follow(run, 0))).not.toContain('/9j/')
  // The server counted nothing, and its bytes are not taken for words.
  expect(usage.input).toBeLessThan(4000)
  expect(await space.service.debugging.saveTest(run)).toMatchObject({ status: 'passed' })
})

test.each([
  [500, 'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj'],
  [400, 'messages[1].content must be a string'],
])('a model that answers a picture with %i is said to take none', async (status, message) => {
  const { space, sent } = await asking('a.png', PICTURE, () => ({ status, message }))
  expect((await space.run('f')).error).toContain(
    'local/test did not take the picture a.png. Choose a model that can see',
  )
  expect(sent()).toHaveLength(1)
})

test('a PDF goes as such, and as its text to a server that turns it down', async () => {
  const refusing = ({ body }) =>
    JSON.stringify(body).includes('application/pdf') ? { status: 400, message: 'No' } : 'ok'
  const { space, sent } = await asking('a.pdf', PDF, refusing)
  const { run, output, events } = await space.run('f')
  expect(sent()).toEqual([expect.stringContaining(PDF.toString('base64')), expect.stringContaining('Total 812.40')])
  expect([output, JSON.stringify(events)]).toEqual(['ok', expect.stringContaining('goes to local/test as its text')])
  expect(await space.service.debugging.saveTest(run)).toMatchObject({ status: 'passed' })
})

test('a provider whose library would drop a PDF gets its text', async () => {
  const { space, requests } = await onTheWire([says('ok')], { type: 'deepseek' })
  space.workflow('f', inLine(read('a.pdf'), ask))
  space.write('a.pdf', PDF)
  await space.run('f')
  expect(requests[0].body).toContain('Total 812.40')
})

test.each([
  ['redact', ['[redacted]']],
  ['block', []],
])('a document goes as its text, and a guardrail that is to %s sees its secret', async (action, said) => {
  const { space, sent } = await asking('a.txt', `The key is sk-${'a1'.repeat(15)}`)
  space.write('.agents/guardrails/keys.md', `---\nbuiltin: secrets\nstage: input\naction: ${action}\n---\n`)
  await space.run('f')
  expect(sent()).toEqual(said.map((text) => expect.stringContaining(`The key is ${text}`)))
})

test.each([
  ['a.mp3', 'is no picture and no document'],
  ['a.png', 'a.png'],
])('%s, which no model could read, costs no call', async (name, words) => {
  const { space, sent } = await asking(name, Buffer.from([0, 1, 2]))
  expect([(await space.run('f')).error, sent()]).toEqual([expect.stringContaining(words), []])
})

test('a file in a link’s condition is seen by its judge, and one of another run by nobody', async () => {
  const { space, sent } = await asking('a.txt', 'Private', () => 'yes')
  const nodes = [read('a.txt'), { id: 'b', type: 'set', value: 1 }]
  space.workflow('f', { nodes, edges: [{ from: 'read', to: 'b', if: 'It is private' }] })
  const record = space.service.runs.value((await space.run('f')).run, 'read', 'output').text
  space.workflow('g', inLine(ask))
  await space.run('g', { input: record })
  expect(sent().map((said) => said.includes('Private'))).toEqual([true, false])
})

test('a file that is attached in a chat is still there for the next message', async () => {
  const { space, model } = await asking('a.txt', '')
  const { chats, runs } = space.service
  const file = await runs.files.uploads.write({ name: 'note.txt', bytes: Buffer.from('Tea at five') })
  const send = (chat: string | null, text: string) =>
    chats['chats.send']({ workspace: space.folder, chat, text, inputs: {} })
  const first = await send(null, `When?\n\n${JSON.stringify(file)}`)
  await space.rest(first.run)
  await space.rest((await send(first.chat, 'Say it again')).run)
  expect(model.requests.map(({ body }) => JSON.stringify(body).includes('Tea at five'))).toEqual([true, true])
})

test('a file that a step has added a field to still goes to the model', async () => {
  const { space, sent } = await asking('a.txt', 'Tea at five')
  const tag = { id: 'tag', type: 'code', code: "return [{ ...incoming.data, kind: 'note' }]" }
  space.workflow('f', inLine(read('a.txt'), tag, ask))
  expect([(await space.run('f')).error, sent()]).toEqual([null, [expect.stringContaining('Tea at five')]])
})

test('a message whose file is no longer kept is not sent without it', async () => {
  const { space, sent } = await asking('a.txt', '')
  const text = `When? ${JSON.stringify({ $file: 'a'.repeat(64), name: 'note.txt', type: 'text/plain', size: 1 })}`
  const sending = space.service.chats['chats.send']({ workspace: space.folder, chat: null, text, inputs: {} })
  await expect(sending).rejects.toThrow('note.txt was not handed in, or is no longer kept')
  expect(sent()).toEqual([])
})

test('a model is not asked to make up a file', async () => {
  const space = new TestWorkspace({ f: inLine({ id: 'a', type: 'extract', fields: [{ name: 'scan', type: 'file' }] }) })
  await expect(space.run('f')).rejects.toThrow('only for a workflow’s inputs')
})
