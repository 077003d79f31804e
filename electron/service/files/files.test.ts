import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { likenessOf } from '#shared/debug/pins.ts'
import { LARGEST_FILE } from '#shared/files/record.ts'
import { everythingOverStdio } from '../../connectors/mcp/testing/servers.ts'
import { startApi } from '../../server/testing/client.ts'
import { addServer, chain } from '../../steps/testing/spaces.ts'
import { inLine } from '../../testing/flows.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { scratchFolder } from '../../workspace/scratch.ts'
import { settle, watching } from '../triggers/testing/watching.ts'

const BYTES = Buffer.from([0x89, 0, 255, 10])
const save = (input?: string) => ({ id: 'save', type: 'save_file', path: 'out.png', input })
const TAKING = { ...inLine(save('{{ inputs.scan }}')), inputs: [{ name: 'scan', type: 'file' }] }
const read = { id: 'read', type: 'read_file', path: 'a.png' }

const saved = ({ folder }) => fs.readFileSync(path.join(folder, 'out.png'))
const stored = ({ home }) => fs.readdirSync(path.join(home, 'files')).length

function spaceWith(workflows: Record<string, object>): TestWorkspace {
  const space = new TestWorkspace(workflows)
  space.settings({ mode: 'bypass' })
  space.write('a.png', BYTES)
  return space
}

function pruneAfter(days: number, space: TestWorkspace): Promise<number> {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + days * 86_400_000)
  onTestFinished(() => clock.mockRestore())
  return space.service.history.prune()
}

describe('an input of the type file', () => {
  test('is a path on the command line, and a record there opens nothing', async () => {
    const space = spaceWith({ f: TAKING, plain: inLine(save()) })
    const run = (inputs: object) => space.command('run', 'f', '--inputs', JSON.stringify(inputs))
    const record = JSON.parse((await run({ scan: 'a.png' })).stdout)
    expect([record.name, saved(space)]).toEqual(['a.png', BYTES])
    expect((await run({ scan: 'gone.png' })).stderr).toContain('gone.png cannot be read: there is no such file')
    expect((await run({ scan: 5 })).stderr).toContain('"scan" needs a file, but is the number 5')
    expect((await run({ scan: record })).stderr).toContain('was not handed in')
    expect((await space.command('run', 'plain', JSON.stringify(record))).stderr).toContain('was not given that file')
  })

  test('is an upload over HTTP, where a path opens nothing and a run’s file can be fetched', async () => {
    const api = await startApi({ f: TAKING, plain: inLine(save()) })
    api.space.settings({ mode: 'bypass' })
    api.space.write('a.png', BYTES)
    const { body: scan } = await api.post('/files?name=a.png', BYTES)
    const { body: receipt } = await api.post('/runs?wait=true', { workflow: 'f', inputs: { scan } })
    expect([receipt.data, saved(api.space)]).toEqual([{ ...scan, type: 'image/png', size: 4 }, BYTES])
    const fetched = (run: string) =>
      fetch(`${api.address}/v1/runs/${run}/files/${scan.$file}`, { headers: { authorization: api.authorization } })
    expect(Buffer.from(await (await fetched(receipt.run)).arrayBuffer())).toEqual(BYTES)

    const other = await api.run('plain', JSON.stringify(scan))
    expect([other.status, (await fetched(other.run)).status]).toEqual(['failed', 404])
    expect((await api.post('/runs', { workflow: 'f', inputs: { scan: 'a.png' } })).body.error).toContain('needs a file')
    expect((await api.post('/files', BYTES)).status).toBe(400)
    expect((await api.post('/files?name=a', BYTES, { 'content-type': 'multipart/form-data' })).status).toBe(415)
    expect((await api.post('/files?name=a', Buffer.alloc(6e6))).body.size).toBe(6e6)
  })

  test('past 500 MB is turned down before it has been sent', async () => {
    const { address, authorization } = await startApi()
    const headers = { authorization, 'content-length': 6e8 }
    const request = http
      .request(`${address}/v1/files?name=a.bin`, { method: 'POST', headers })
      .on('error', () => undefined)
    request.write(BYTES)
    const [reply] = await once(request, 'response')
    expect([reply.statusCode, await text(reply)]).toEqual([413, expect.stringContaining('500 MB')])
    request.destroy()
  })

  test('comes from the window in pieces, and goes after a day if no run takes it', async () => {
    const space = spaceWith({})
    const send = (bytes: Buffer, isLast: boolean) =>
      space.service.runs.files.fromWindow.add({ id: '1', name: 'a.png', bytes, isLast })
    expect(await send(BYTES.subarray(0, 1), false)).toBeNull()
    const { path: place } = await space.service.runs.files.open(await send(BYTES.subarray(1), true), undefined)
    await pruneAfter(0.5, space)
    expect(fs.readFileSync(place)).toEqual(BYTES)
    await pruneAfter(1, space)
    expect(stored(space)).toBe(0)
  })
})

describe('a watched file', () => {
  const ask = { id: 'ask', type: 'human_task' }

  test.each([
    ['trigger.file', inLine(ask, save('{{ trigger.file }}'))],
    ['the workflow’s file input', { ...TAKING, ...inLine(ask, save('{{ inputs.scan }}')) }],
  ])('is %s as it landed, in a rerun and a test too', async (_, workflow) => {
    const space = watching(workflow)
    space.settings({ mode: 'bypass' })
    await space.enable('watch: inbox/*.png')
    space.write('inbox/a.png', BYTES)
    await settle(space)
    fs.rmSync(path.join(space.folder, 'inbox/a.png'))
    const { run } = await space.answer(space.service.tasks.summaries()[0], 'approve')
    expect(saved(space)).toEqual(BYTES)

    fs.rmSync(path.join(space.folder, 'out.png'))
    await space.rest((await space.service.debugging.prepare({ run, origin: 'command', from: 'save' })).start())
    expect(saved(space)).toEqual(BYTES)
    expect(await space.service.debugging.saveTest(run)).toMatchObject({ status: 'passed' })
  })

  test('that is too large to keep fails a model step, which would get only its record', async () => {
    const space = watching(inLine({ id: 'ask', type: 'agent', input: '{{ trigger.file }}', instructions: 'Read it.' }))
    const model = await space.model(() => 'Made up')
    await space.enable('watch: inbox/*.pdf')
    space.write('inbox/a.pdf', '')
    fs.truncateSync(path.join(space.folder, 'inbox/a.pdf'), LARGEST_FILE + 1)
    await settle(space)
    expect([space.runs[0].error, model.requests]).toEqual([expect.stringContaining('larger than the 500 MB'), []])
  })

  test('is not copied for a workflow that goes by its path, and a run by hand has no trigger', async () => {
    const space = watching()
    await space.enable('watch: inbox/*.png')
    space.write('inbox/a.png', BYTES)
    await settle(space)
    expect([space.runs.length, fs.existsSync(path.join(space.home, 'files'))]).toEqual([1, false])
    space.workflow('g', inLine({ id: 'a', type: 'set', value: '{{ trigger == null }}' }))
    expect((await space.run('g')).data).toBe(true)
  })
})

test('a file outlasts its run in a pin, and goes with the last that has it', async () => {
  const space = spaceWith({ f: inLine(read, save()) })
  space.settings({ history: { keep_days: 1 } })
  const { debugging, runs } = space.service
  const { run } = await space.run('f')
  debugging.pin(run, 'read', likenessOf('read', runs.read(run).run.root.graph.workflow))
  space.write('a.png', 'other')
  await space.run('f')
  expect([await pruneAfter(2, space), stored(space)]).toEqual([1, 2])

  await space.rest(await debugging.tryOut({ workspace: space.folder, name: 'f', input: '', inputs: {} }))
  expect(saved(space)).toEqual(BYTES)
  debugging.pins.remove(debugging.pins.list(space.folder, 'f')[0].key)
  await space.run('f')
  expect([await pruneAfter(2, space), stored(space)]).toEqual([2, 1])
})

test.each(['{{ incoming.data }}', '{{ incoming.text }}'])(
  'a file that is remembered as %s is the next run’s',
  async (value) => {
    const space = spaceWith({ f: inLine(read, { id: 'keep', type: 'remember', name: 'scan', value }) })
    space.settings({ history: { keep_days: 1 } })
    await space.run('f')
    space.workflow('f', inLine({ id: 'a', type: 'set', value: 1 }))
    await space.run('f')
    await pruneAfter(2, space)
    space.workflow('f', inLine(save('{{ state.scan }}')))
    expect([(await space.run('f')).error, saved(space)]).toEqual([null, BYTES])
  },
)

test.each(['pin', 'state'])('a file that is written into a text of some data outlasts its run in a %s', async (by) => {
  const note = { id: 'note', type: 'code', code: 'return { scan: JSON.stringify(incoming.data, null, 2) }' }
  const keep = { id: 'keep', type: 'remember', name: 'note', value: '{{ incoming.data }}' }
  const space = spaceWith({ f: inLine(read, note, ...(by === 'state' ? [keep] : [])) })
  space.settings({ history: { keep_days: 1 } })
  const { debugging, runs } = space.service
  const { run } = await space.run('f')
  if (by === 'pin') debugging.pin(run, 'note', likenessOf('note', runs.read(run).run.root.graph.workflow))
  space.workflow('f', inLine({ id: 'a', type: 'set', value: 1 }))
  await space.run('f')
  expect([await pruneAfter(2, space), stored(space)]).toEqual([1, 1])
})

test('copies that a crash left behind go after a day', async () => {
  const space = spaceWith({})
  const copy = path.join(scratchFolder(), 'a.png')
  fs.writeFileSync(copy, BYTES)
  await pruneAfter(0.5, space)
  expect(fs.existsSync(copy)).toBe(true)
  await pruneAfter(1, space)
  expect(fs.existsSync(copy)).toBe(false)
})

test('an MCP tool’s picture is a file', async () => {
  const call = { type: 'mcp_call', server: 'kit', tool: 'get-tiny-image' }
  const space = chain([call, { type: 'save_file', path: 'out.png', input: '{{ incoming.data.files[0] }}' }])
  addServer(space, everythingOverStdio())
  expect((await space.run('flow')).data).toMatchObject({ name: 'image.png', type: 'image/png' })
  expect(saved(space).toString('latin1', 1, 4)).toBe('PNG')
})
