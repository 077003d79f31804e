import { expect, test, vi } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'
import { galleryCalls } from './gallery.ts'

test('a new workflow gets no name under which a deleted one has left runs or a worker', async () => {
  const space = new TestWorkspace()
  const freeName = (template) =>
    galleryCalls(space.service)['workflows.freeName']({ workspace: space.folder, template })
  expect([freeName(), freeName('digest')]).toEqual(['untitled', 'digest'])
  for (const name of ['untitled', 'untitled-2']) space.workflow(name, { nodes: [{ id: 'a', type: 'set', value: 1 }] })
  await space.command('run', 'untitled')
  space.service.workflows.delete(space.folder, 'untitled')
  space.write('.agents/workers/old/WORKER.md', '---\nworkflow: untitled-3\nschedule: hourly\n---\n')
  expect(freeName()).toBe('untitled-4')
})

test('what is left to set up follows from the steps and workers, and each item goes as it is done', async () => {
  const space = new TestWorkspace()
  const [workspace, calls] = [space.folder, galleryCalls(space.service)]
  const left = () => calls['workflows.setup']({ workspace, name: 'f' })
  space.workflow('f', {
    nodes: [
      { id: 'files', type: 'list_files', path: 'papers/2026/*.md' },
      { id: 'api', type: 'api_call', url: 'https://shop.example/', headers: { Authorization: '{secrets:shop}' } },
      { id: 'sum', type: 'summarize' },
      { id: 'mail', type: 'email', to: 'me@shop.example', subject: 'Sum' },
      { id: 'save', type: 'save_file', path: 'out/sum.md' },
      { id: 'again', type: 'read_file', path: 'out/sum.md' },
    ],
  })
  space.write('.agents/workers/drop/WORKER.md', '---\nworkflow: f\nwatch: inbox/*\n---\n')
  expect(await left()).toEqual([
    { kind: 'model' },
    { kind: 'secret', name: 'shop' },
    { kind: 'mailbox' },
    { kind: 'folder', name: 'inbox/' },
    { kind: 'folder', name: 'papers/2026/' },
    { kind: 'worker', name: 'drop' },
  ])
  space.settings({ model: 'local/test', email: { work: { host: 'smtp.shop.example', from: 'me@shop.example' } } })
  vi.stubEnv('STEPWELL_SECRET_SHOP', 'token')
  calls['workspaces.makeFolder']({ workspace, folder: 'papers/2026/' })
  await space.service.triggers.switchOn(workspace, 'drop')
  expect(await left()).toEqual([])
  expect(() => calls['workspaces.makeFolder']({ workspace, folder: '../beside' })).toThrow(/workspace/)
})

test('a missing connection is left to set up, with its app where that can be told, and then its sign-in', async () => {
  const space = new TestWorkspace()
  const left = () => galleryCalls(space.service)['workflows.setup']({ workspace: space.folder, name: 'f' })
  space.workflow('f', {
    nodes: [
      { id: 'rows', type: 'action', connection: 'leads', operation: 'read_rows' },
      { id: 'api', type: 'api_call', connection: 'shop', url: '/orders' },
    ],
  })
  space.write('.agents/workers/w/WORKER.md', '---\nworkflow: f\ntelegram: {connection: bot, chats: [1]}\n---\n')
  expect((await left()).slice(0, 3)).toEqual([
    { kind: 'connection', name: 'leads', app: 'google-sheets' },
    { kind: 'connection', name: 'shop' },
    { kind: 'connection', name: 'bot', app: 'telegram' },
  ])
  space.write('.agents/connections/leads.yaml', '{app: google-sheets, auth: {client_id: a}}')
  expect((await left())[0]).toEqual({ kind: 'sign_in', name: 'leads' })
})
