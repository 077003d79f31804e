import fs from 'node:fs'
import path from 'node:path'
import { readSheet } from 'read-excel-file/node'
import { expect, onTestFinished, test, vi } from 'vitest'
import { previewOf } from '../../service/files/previews.ts'
import { chain } from '../../steps/testing/spaces.ts'
import { ledger, workbookOf } from '../documents/testing/workbook.ts'

const set = (value) => ({ type: 'set', value })
const save = (rest = {}) => ({ type: 'save_file', path: 'a.xlsx', append: true, ...rest })
const EACH = { for_each: 'incoming.data', input: '{{ item }}' }

function withBook(steps: object[], mode?: string, bytes = workbookOf({ S: [['n'], [0]] })) {
  const space = chain(steps, mode)
  space.write('a.xlsx', bytes)
  const file = path.join(space.folder, 'a.xlsx')
  return { space, file, numbers: async () => (await readSheet(fs.readFileSync(file))).slice(1).flat() }
}

test('items share rewrites, and one that does not fit fails alone', async () => {
  const rows = Array.from({ length: 40 }, (_, index) => ({ n: index + 1 }))
  const each = save({ ...EACH, concurrency: 50, keep_going: true })
  const { space, numbers } = withBook([set([{ wrong: 1 }, ...rows]), each])
  const rename = vi.spyOn(fs, 'renameSync')
  onTestFinished(() => rename.mockRestore())
  await space.run('flow')
  expect(await numbers()).toEqual([0, ...rows.map(({ n }) => n)])
  expect(rename.mock.calls.filter(([, to]) => String(to).endsWith('.xlsx')).length).toBeLessThan(5)
})

test('a run may replace a sheet that it has read, after adding to another', async () => {
  const archive = save({ ...EACH, sheet: 'Archive' })
  const steps = [{ type: 'read_file', path: 'a.xlsx' }, archive, set([{ n: 9 }]), save({ append: false })]
  const { space, file, numbers } = withBook(steps, undefined, workbookOf({ S: [['n'], [1], [2]] }))
  expect((await space.run('flow')).error).toBeNull()
  expect([await numbers(), await readSheet(file, 'Archive')]).toEqual([[9], [['n'], [1], [2]]])
})

test('items may each replace a sheet of their own, but not the same one', async () => {
  const each = save({ ...EACH, append: false, sheet: '{{ item.to }}' })
  const { space, file } = withBook([set([{ to: 'A' }, { to: 'B' }]), each])
  expect((await space.run('flow')).error).toBeNull()
  expect([await readSheet(file, 'A'), await readSheet(file, 'B')]).toEqual([
    [['to'], ['A']],
    [['to'], ['B']],
  ])
  const clash = withBook([set([{ to: 'A' }, { to: 'A', n: 1 }]), each])
  expect((await clash.space.run('flow')).error).toContain('only one could stay')
})

test.each([true, false])('the receipt names a sheet that is new, once (append: %s)', async (append) => {
  const { space } = withBook([set({ n: 1 }), save({ sheet: 'Ledgr', append })])
  const told = async () =>
    JSON.stringify(await space.command('run', 'flow', '--json')).includes('is a new sheet of a.xlsx')
  expect([await told(), await told()]).toEqual([true, false])
})

test('a new row whose formula cannot be calculated stops a read, but not a preview', async () => {
  const bytes = workbookOf({
    S: [
      ['n', 'root'],
      [4, '=SQRT(A2)→2'],
    ],
  })
  const { space, file } = withBook([set({ n: 9 }), save(), { type: 'read_file', path: 'a.xlsx' }], undefined, bytes)
  expect((await space.run('flow')).error).toContain('=SQRT(A3), has not been calculated')
  expect(await previewOf({ path: file, name: 'a.xlsx', type: '', size: 1 }, 1)).toEqual({
    kind: 'text',
    text: 'n,root\n4,2\n9,#UNCALCULATED\n',
  })
})

test('the check knows a sheet’s columns, and which files have sheets', async () => {
  const read = { type: 'read_file', path: 'a.xlsx', sheet: 'Budget' }
  const steps = [
    read,
    set('{{ incoming.data[0].budgte }}'),
    save({ path: 'a.csv', sheet: 'S' }),
    save({ sheet: 'a/b' }),
  ]
  const { stdout } = await withBook(steps, undefined, ledger()).space.command('check')
  for (const words of ['Did you mean "budget"', 'a.csv has no sheets', 'cannot be the name of a sheet'])
    expect(stdout).toContain(words)
})

test('an approval shows the rows under the sheet’s header, or the change', async () => {
  const steps = [
    set({ total: 5, Supplier: 'Inks' }),
    save(),
    set({ year: 2026, budget: 1 }),
    save({ append: false, sheet: 'Budget' }),
  ]
  const { space } = withBook(steps, 'ask', ledger())
  const [adding] = (await space.run('flow')).tasks
  expect(JSON.stringify(adding)).toContain('supplier,number,date,total,tax\\nInks,,,5,')
  const [replacing] = (await space.answer(adding, 'approve')).tasks
  expect(JSON.stringify(replacing)).toMatch(/-\s?2026,5000\\n\+\s?2026,1/)
})

test('a workbook that Excel has open is waited for, and then named', async () => {
  const { space, file, numbers } = withBook([set({ n: 1 }), save()])
  const mark = path.join(space.folder, '~$a.xlsx')
  const { existsSync } = fs
  let onLook = (): unknown => fs.rmSync(mark, { force: true })
  const looking = vi.spyOn(fs, 'existsSync').mockImplementation((name) => {
    const exists = existsSync(name)
    if (String(name).endsWith('~$a.xlsx')) onLook()
    return exists
  })
  onTestFinished(() => void [looking.mockRestore(), vi.useRealTimers()])
  fs.writeFileSync(mark, '')
  expect([(await space.run('flow')).error, await numbers()]).toEqual([null, [0, 1]])

  const before = fs.readFileSync(file)
  fs.writeFileSync(mark, '')
  vi.useFakeTimers({ toFake: ['Date'] })
  onLook = () => vi.setSystemTime(Date.now() + 6000)
  expect((await space.run('flow')).error).toContain('a.xlsx cannot be written: Excel has it open')
  expect(fs.readFileSync(file)).toEqual(before)

  const patient = withBook([set({ n: 1 }), save({ retry: { attempts: 2, delay: '1ms' } })])
  const other = path.join(patient.space.folder, '~$a.xlsx')
  fs.writeFileSync(other, '')
  vi.useRealTimers()
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true })
  let looks = 0
  // The first try gives up at its second look.
  onLook = () => (++looks === 1 ? vi.setSystemTime(Date.now() + 11_000) : fs.rmSync(other, { force: true }))
  expect([(await patient.space.run('flow')).error, await patient.numbers()]).toEqual([null, [0, 1]])
})

async function killed(when: 'before' | 'after') {
  const made = withBook([set([{ n: 1 }, { n: 2 }]), save(EACH)])
  const { space } = made
  const hook = path.join(space.home, 'kill.cjs')
  const patch = `fs.renameSync = (from, to) => {
    if (!to.endsWith('.xlsx')) return rename(from, to)
    if (${when === 'after'}) rename(from, to)
    process.kill(process.pid, 'SIGKILL')
  }`
  fs.writeFileSync(hook, `const fs = require('fs'), rename = fs.renameSync; ${patch}`)
  vi.stubEnv('NODE_OPTIONS', `--require ${hook}`)
  expect(await space.spawn('run', 'flow').ended).toMatchObject({ code: null })
  vi.stubEnv('NODE_OPTIONS', undefined)
  return { ...made, run: space.service.runs.heads(space.folder)[0].run }
}

test.each(['before', 'after'] as const)('a kill %s the new file takes its place leaves each row once', async (when) => {
  const { space, run, numbers } = await killed(when)
  expect([(await space.rest(run)).status, await numbers()]).toEqual(['done', [0, 1, 2]])
  expect(fs.readdirSync(space.folder).filter((name) => name.endsWith('.tmp'))).toEqual([])
})

test('if the workbook was edited after the kill, a person is asked', async () => {
  const { space, run } = await killed('after')
  space.write('a.xlsx', workbookOf({ S: [['n'], [2], [1]] }))
  expect((await space.rest(run)).tasks[0]).toMatchObject({ kind: 'interrupted' })
})
