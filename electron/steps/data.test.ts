import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { pdfOf } from '../connectors/documents/testing/pdf.ts'
import { statuses } from '../testing/workspace.ts'
import { chain } from './testing/spaces.ts'

// The steps that work on files and data: list_files, the formats of read_file and save_file, data and function.

const PRICES = `import rates from './private/rates.json'
/** With tax. */
export function gross(net: number, country?: string): { total: number } {
  return { total: net * rates[country ?? 'nl'] }
}
export function spin(): void {
  for (;;);
}`

function pricing(steps, settings) {
  const space = chain(steps, 'bypass', settings)
  space.write('prices.ts', PRICES)
  space.write('private/rates.json', '{"nl": 1.5}')
  return space
}

const GROSS = { type: 'function', module: 'prices.ts', function: 'gross', arguments: { net: 10 } }

test('an exported CSV goes through read, SQL and save, and the command exits', async () => {
  const space = chain([
    { type: 'read_file', path: 'in.csv', fields: [{ name: 'total', type: 'number' }] },
    {
      type: 'data',
      sql: 'select Name, total * 2 as twice from input where total > ?',
      params: ['{{ double(input) }}'],
    },
    { type: 'save_file', path: 'out.csv' },
  ])
  space.write('in.csv', '\uFEFFOrders of May\r\n\r\nName;TOTAL\r\n=Ann;1.200,5\r\n\r\nBo;-3,25\r\nCy;-9,5\r\n')
  expect((await space.command('run', 'flow', '--', '-5')).code).toBe(0)
  expect(space.read('out.csv')).toBe("Name,twice\n'=Ann,2401\nBo,-6.5\n")
})

test('listed files are read by their formats', async () => {
  const space = chain([
    { type: 'list_files', path: 'in/*' },
    { type: 'read_file', for_each: 'incoming.data', path: '{{ item }}' },
  ])
  space.write('in/c.pdf', pdfOf(['Hello']))
  space.write('in/b.yaml', 'n: 2')
  space.write('in/a.jsonl', '{"n": 1}\n')
  expect((await space.run('flow')).data).toEqual([[{ n: 1 }], { n: 2 }, expect.stringContaining('Hello')])
})

test('codes in a YAML file keep their digits, and numbers stay numbers', async () => {
  const space = chain([
    { type: 'read_file', path: 'a.yaml' },
    { type: 'save_file', path: 'b.yaml' },
  ])
  space.write('a.yaml', 'zip: &z 01234\nagain: [*z]\nphone: +31612345678\nprice: 0.50\nnone: 0\n')
  const data = { zip: '01234', again: ['01234'], phone: '+31612345678', price: 0.5, none: 0 }
  expect((await space.run('flow')).data).toEqual(data)
  expect(space.read('b.yaml')).toBe(space.read('a.yaml'))
})

test('items that append to one CSV write one header', async () => {
  const space = chain([
    { type: 'save_file', path: 'log.csv', append: true, for_each: '[1, 2, 3]', input: { n: '{{ item }}' } },
  ])
  await space.run('flow')
  await space.run('flow')
  const [header, ...rows] = space.read('log.csv').trim().split('\n')
  expect([header, rows.sort().join('')]).toEqual(['n', '112233'])
})

test('list_files leaves out what a deny rule covers', async () => {
  const space = pricing([{ type: 'list_files', path: '**' }], { permissions: { deny: ['read(PRIVATE/**)'] } })
  expect((await space.run('flow')).data).toEqual(['prices.ts'])
})

describe('data', () => {
  test('a CSV’s numbers compare as numbers, and are saved as they were written', async () => {
    const space = chain([
      { type: 'read_file', path: 'in.csv' },
      { type: 'data', sql: 'select * from input where total > ? order by total', params: ['{{ input }}'] },
      { type: 'save_file', path: 'out.csv' },
    ])
    space.write('in.csv', 'code,total,tip\n001,9,1\n002,100.00,\n003,12.50,2\n')
    await space.run('flow', { input: '10' })
    expect(space.read('out.csv')).toBe('code,total,tip\n003,12.50,2\n002,100.00,\n')
  })

  test.each(['postgres://localhost/shop', 'sqlite:///shop.db', 'file:shop.db'])('%s is no database', async (url) => {
    const write = { type: 'data', sql: 'create table t (a)', allow_writes: true }
    await expect(chain([{ ...write, database: url }]).run('flow')).rejects.toThrow('cannot be a URL')
    const space = chain([{ ...write, database: '{{ input }}' }])
    expect((await space.run('flow', { input: url })).error).toContain('cannot be a URL')
    expect(fs.readdirSync(space.folder)).toEqual(['.agents'])
  })

  test('a write to a database needs allow_writes and a yes, and its parameter stays a value', async () => {
    const write = { type: 'data', database: 'shop.db', sql: 'create table t as select ? as v', params: ['{{ input }}'] }
    const space = chain(
      [
        { ...write, allow_writes: true },
        { type: 'data', database: 'shop.db', sql: 'select v from t' },
      ],
      'ask',
    )
    const { tasks } = await space.run('flow', { input: "'; drop table t" })
    expect(space.read('shop.db')).toBeUndefined()
    expect((await space.answer(tasks[0], 'approve')).data).toEqual([{ v: "'; drop table t" }])
    space.workflow('flow', { nodes: [{ id: 'a', ...write, sql: 'insert into t values (?)' }] })
    expect((await space.run('flow')).error).toContain('allow_writes')
  })
})

describe('function', () => {
  test('takes typed arguments from earlier steps', async () => {
    const divide = { a: '{{ steps.a.data.total }}', b: 2 }
    const space = pricing([GROSS, { type: 'function', module: 'std::math', function: 'divide', arguments: divide }])
    expect(await space.run('flow')).toMatchObject({ output: '7.5', data: 7.5 })
  })

  test.each([
    ['deny', 'read(private/**)'],
    ['ask', 'read(**/*.json)'],
    ['deny', 'read(prices.ts)'],
  ])('loads no file that the %s rule %s covers', async (list, rule) => {
    const space = pricing([GROSS], { permissions: { [list]: [rule] } })
    expect((await space.run('flow')).error).toContain(`The rule ${rule}`)
  })

  test('`stepwell tools` lists a module’s functions', async () => {
    const space = pricing([])
    const [text, json, missing] = await Promise.all([
      space.command('tools', 'prices.ts'),
      space.command('tools', 'std::math', '--json'),
      space.command('tools', 'gone.ts'),
    ])
    expect(text.stdout).toContain('gross(net: number, country?: string): { total: number }\n  With tax.')
    expect(JSON.parse(json.stdout).find(({ name }) => name === 'round')).toMatchObject({
      parameters: [{ name: 'value' }, { name: 'precision', type: 'number', optional: true }],
      returns: 'number',
    })
    expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining('no such file') })
  })
})

test('Ctrl-C ends an endless query and an endless function', async () => {
  const space = pricing([])
  const endless = [
    {
      id: 'query',
      type: 'data',
      sql: 'with recursive n(i) as (select 1 union all select i from n) select count(*) from n',
    },
    { id: 'spin', type: 'function', module: 'prices.ts', function: 'spin', timeout: '1h' },
  ]
  // It starts last, and needs a child process too, so by its end the others have theirs.
  space.workflow('flow', { nodes: [...endless, { id: 'last', ...GROSS }] })
  const { child, ended } = space.spawn('run', 'flow', '--json')
  const { runs } = space.service
  await expect
    .poll(() => runs.heads(space.folder).map(({ run }) => runs.receipt(run).steps[2].status))
    .toEqual(['done'])
  child.kill('SIGINT')
  expect(statuses(JSON.parse((await ended).stdout))).toEqual({ query: 'stopped', spin: 'stopped', last: 'done' })
})
