import fs from 'node:fs'
import { readSheet } from 'read-excel-file/node'
import { expect, test } from 'vitest'
import { parseAllDocuments } from 'yaml'
import { TEMPLATES, type Template } from '#shared/studio.ts'
import { drawDocument } from '../electron/connectors/documents/read-document.ts'
import { listWorkflows } from '../electron/service/workflows/workflows.ts'
import { TestWorkspace } from '../electron/testing/workspace.ts'
import { scanFiles } from '../electron/triggers/watch/file-scan.ts'

async function made(template: Template, space = new TestWorkspace()): Promise<TestWorkspace> {
  await space.service.workflows.create(space.folder, 'mine', '', 'bypass', template)
  return space
}

// Each template, with the file that it writes and something that its last model step must have been told.
const RESULTS = {
  'research-brief': ['briefs/topic.md', 'Eleven customers'],
  'draft-and-refine': ['drafts/latest.md', 'Choose the short, common word.'],
  'script-report': ['reports/sales.md', '153'],
} as const

// The others do a whole job, and bring recorded tests of it.
const JOBS = TEMPLATES.filter(({ value }) => !(value in RESULTS) && value !== 'ask-my-documents')

test.each(TEMPLATES.filter(({ value }) => value in RESULTS))(
  '$value has no problem, and runs to its end',
  async ({ value }) => {
    const space = await made(value)
    const model = await space.model(() => 'Yes, all is well.')
    space.settings({ mode: 'bypass' })
    expect(await listWorkflows(space.folder)).toMatchObject([{ workflow: 'mine', problems: [] }])
    expect(await space.run('mine')).toMatchObject({ status: 'done' })
    const [file, told] = RESULTS[value]
    expect(space.read(file)).toContain('Yes, all is well.')
    expect(model.requests.map(({ system, prompt }) => system + prompt).join()).toContain(told)
  },
)

test.each(JOBS)('$value has no problem, passes its own tests, and has no worker that is on', async ({ value }) => {
  const space = await made(value)
  space.settings({ email: { work: { preset: 'gmail' } } })
  const [{ problems }] = await listWorkflows(space.folder)
  // The list of what is left to set up asks for those.
  expect(problems.filter(({ cause }) => cause?.code !== 'secret_not_set')).toEqual([])
  for (const trigger of space.service.triggers.list(space.folder))
    expect(trigger).toMatchObject({ workflow: 'mine', enabled: false, problems: [] })
  const { code, stdout } = await space.command('test', '--json')
  expect(new Set(JSON.parse(stdout).map(({ status }) => status)), stdout).toEqual(new Set(['passed']))
  expect(code).toBe(0)
})

test('an invoice with no total is put to a person, and one that is rejected is left out', async () => {
  const space = await made('invoices')
  await space.model(() => '{"supplier": null, "total": null}')
  const { tasks } = await space.run('mine', { input: 'samples/invoices/paper.pdf' })
  expect(tasks).toMatchObject([{ title: 'Enter an invoice with no total from an unknown supplier?' }])
  expect(await space.answer(tasks[0], 'reject')).toMatchObject({ status: 'rejected' })
  expect(space.read('ledger.xlsx')).toBeUndefined()
})

test('the approver sees the invoice, and what they correct goes into the ledger with its type', async () => {
  const space = await made('invoices')
  await space.model(() => '{"supplier": "Mill", "number": "007", "date": null, "total": 12400}')
  space.settings({ mode: 'bypass' })
  const { tasks } = await space.run('mine', { input: 'samples/invoices/shelving.pdf' })
  expect(tasks[0].details.at(-1)).toMatchObject({ label: 'Document', text: expect.stringContaining('shelving.pdf') })
  await space.answer(tasks[0], 'approve', { date: '2026-03-05', total: '1240.00' })
  expect(await readSheet(`${space.folder}/ledger.xlsx`)).toEqual([
    ['supplier', 'number', 'date', 'total'],
    ['Mill', '007', new Date('2026-03-05'), 1240],
  ])
})

test('an invoice is entered once, however often its file is copied', async () => {
  const space = await made('invoices')
  const model = await space.model(() => '{"supplier": "Mill", "number": "P-1", "date": null, "total": 5}')
  space.settings({ mode: 'bypass' })
  const inputs = ['a.pdf', 'b.pdf', 'c.pdf']
  for (const name of inputs) space.write(name, fs.readFileSync(`${space.folder}/samples/invoices/paper.pdf`))
  await Promise.all(inputs.slice(1).map((input) => space.run('mine', { input })))
  expect(await space.run('mine', { input: 'a.pdf' })).toMatchObject({ quiet: true })
  const [, ...rows] = await readSheet(`${space.folder}/ledger.xlsx`)
  expect([rows, model.requests.length]).toEqual([[['Mill', 'P-1', null, 5]], 1])
})

test('a photo of an invoice is entered, by a model that takes no pictures too', async () => {
  const space = await made('invoices')
  const model = await space.model(() => '{"supplier": "Mill", "number": "007", "date": "2026-03-02", "total": 128.4}')
  space.settings({ mode: 'bypass' })
  const paper = { name: 'a.pdf', file: `${space.folder}/samples/invoices/paper.pdf` }
  space.write('inbox/IMG_1.JPG', (await drawDocument(paper, { longestSide: 1400 }, new AbortController().signal)).bytes)
  const [{ watch }] = parseAllDocuments(space.read('.agents/workers/mine/WORKER.md')).map((one) => one.toJS())
  const [input] = (await scanFiles(space.folder, watch)).keys()
  expect(await space.run('mine', { input })).toMatchObject({ status: 'done' })
  expect(model.requests[0].prompt).toContain('Total: 128.40')
  expect((await readSheet(`${space.folder}/ledger.xlsx`))[1]).toEqual(['Mill', '007', new Date('2026-03-02'), 128.4])
})

test('Ask my documents gives the model the question, and the passages under their citations', async () => {
  const space = await made('ask-my-documents')
  const model = await space.model(() => 'Three months.')
  expect(await listWorkflows(space.folder)).toMatchObject([{ problems: [] }])
  expect((await space.run('mine', { input: 'How much notice?' })).output).toBe('Three months.')
  expect(model.requests[0].prompt).toMatch(/How much notice\?.*\(documents\/samples\/lease.pdf#page=3\)\n3. Ending/s)
})

test('a template overwrites no file, and makes no second agent of one name', async () => {
  const space = new TestWorkspace()
  space.write('notes/topic.md', 'Mine')
  space.write('.agents/agents/team/ann.md', '---\nname: writer\n---\nMine')
  await made('research-brief', space)
  expect(space.read('notes/topic.md')).toBe('Mine')
  expect(space.read('.agents/agents/writer.md')).toBeUndefined()
  await expect(made('script-report', space)).rejects.toThrow('already a workflow')
  expect(space.read('data/sales.json')).toBeUndefined()
})

test('a template’s worker takes a free name, and is not made twice for one workflow', async () => {
  const space = new TestWorkspace()
  space.write('.agents/workers/mine/WORKER.md', '---\nworkflow: other\nwebhook: true\n---\n')
  await made('invoices', space)
  space.service.workflows.delete(space.folder, 'mine')
  await made('invoices', space)
  expect(space.service.triggers.list(space.folder)).toMatchObject([
    { name: 'mine', workflow: 'other' },
    { name: 'mine-2', workflow: 'mine', trigger: 'watch', enabled: false },
  ])
})
