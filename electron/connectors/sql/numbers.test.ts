import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { workspaceWith } from '../processes/testing/workspace.ts'
import { guarded } from './guards.ts'
import { query } from './query.ts'

/** As a CSV is read: every cell is text. */
function list(header, ...rows) {
  return rows.map((row) => Object.fromEntries(header.split('|').map((name, at) => [name, row.split('|')[at]])))
}

const tables = {
  t: list(
    'id|total|qty|code|amount|score|long|day',
    'a|9|10|007|1,200.50|9|9007199254740993|2027-01-31',
    'b|150.00|9|7|900|n/a|9007199254740992|2027-02-01',
    'c|1000||12|5|10|1|2027-03-01',
    'd||2|0|-3|2|2|',
    'e|-12.50|100|5|8|30|3|2026-12-31',
  ),
  people: list('number|name', '7|Ann', '12|Bo'),
  codes: list('code|name', '7|Ann', '12|Bo'),
  releases: list('name|version', 'old|1.1', 'mid|1.9', 'new|1.10'),
  rates: list('share|part', '5%|10', '10%|.5', '7%|9'),
  prices: list('price', '10', '9.5', '9.50'),
}
const firstColumn = (sql, params) => query({ sql, params, tables }).data.map((row) => Object.values(row)[0])

test.each([
  ['select id from t where total > 100', ['b', 'c']],
  ['select id from t where total < 100', ['a', 'e']],
  ['select id from t where total > qty', ['b']],
  ['select id from t where total between 9 and 150', ['a', 'b']],
  ['select id from t where total not between 9 and 150', ['c', 'e']],
  ['select id from t where total = 150 or total in (-12.5)', ['b', 'e']],
  ['select id from t order by total desc', ['c', 'b', 'a', 'e', 'd']],
  ['select max(qty) from t', [100]],
  ['select avg(total) from t', [286.625]],
  ["select total / 4 from t where id = 'b'", [37.5]],
  ['select id from t where total > ? and qty < ?', ['b'], ['100', '10']],
  ['select id from t where total * 2 > :least', ['c'], { least: '300' }],
  ['select count(*) from t having count(*) = ?', [5], ['5']],
  ["select id from t where strftime('%m', day) > 1 and strftime('%Y', day) = 2027", ['b', 'c']],
  ["select id from t where day > '2027-01-31'", ['b', 'c']],
  // Empty cells.
  ['select id from t where total is null', ['d']],
  ["select id from t where total = ''", ['d']],
  ["select id from t where total <> 9 and total != '1000'", ['b', 'd', 'e']],
  ['select id from t where total not in (9, 150)', ['c', 'd', 'e']],
  ["select id from t where total not in (9, '')", ['b', 'c', 'e']],
  ['select id from t where total <> qty', ['a', 'b', 'c', 'd', 'e']],
  ["select count(*) from t where total <> '' and trim(qty) > ''", [3]],
  ["select id || ':' || total from t where id > 'a'", ['b:150.00', 'c:1000', 'd:', 'e:-12.50']],
  ["select cast(total as text) from t where id = 'e'", ['-12.50']],
  // Codes and long ids.
  ["select id from t where code = '7'", ['b']],
  ["select id from t where long = '9007199254740993'", ['a']],
  ['select id from t join people on number = code', ['b', 'c']],
  ['select id from t join codes using (code)', ['b', 'c']],
  ['select id from t join codes c on t."code" = c.code', ['b', 'c']],
  ['select id from t where code in (select code from codes)', ['b', 'c']],
  ['select name from codes order by code', ['Ann', 'Bo']],
  ['select name from people where number = ?', [], ['007']],
  ["select name from people where number <> '007'", ['Ann', 'Bo']],
  ['select id from t where code > 6', ['a', 'b', 'c']],
  ["select long + 2 from t where id = 'a'", ['9007199254740995']],
  // Other text, once the SQL has dealt with it.
  ["select sum(replace(amount, ',', '')) from t", [2110.5]],
  ["select id, replace(amount, ',', '') + 0 as amount from t order by amount desc limit 2", ['a', 'b']],
  ["select max(amount) from (select cast(replace(amount, ',', '') as real) as amount from t)", [1200.5]],
  ["select id from t where id <> 'a' order by amount", ['d', 'c', 'e', 'b']],
  ["select sum(amount) from t where id <> 'a'", [910]],
  ["select max(score) from t where score <> 'n/a'", [30]],
  ["select id from t where score <> 'n/a' and score > 9", ['c', 'e']],
  // One number in two spellings.
  ["select version from releases where name = 'new'", ['1.10']],
  ["select r.version, name from releases r where name <> 'old' order by name desc", ['1.10', '1.9']],
  ["select 'v' || version from releases where version like '%0'", ['v1.10']],
  ["select trim(version), upper(name), version as v from releases where name = 'new'", ['1.10']],
  ["select price from prices where price = '10.0'", ['10']],
  ['select price from prices where price = ?', ['9.5', '9.50'], ['9.500']],
  ['select max(0, price, 1) from prices', [10, 9.5, 9.5]],
  ['select distinct version from releases', ['1.1', '1.9', '1.10']],
  ["select name from releases where version = '1.10'", ['new']],
  ['select name from releases where version = ?', ['old'], ['1.1']],
  ['select name from releases where version = 1.1', ['old', 'new']],
  ['select name from releases where version = ?', ['old', 'new'], [1.1]],
  ['select price from prices order by price', ['9.5', '9.50', '10']],
  ['select * from prices order by 1', ['9.5', '9.50', '10']],
  ['select price as p from prices order by p', ['9.5', '9.50', '10']],
  ['select max(price) from prices', [10]],
  // Lists that are put together.
  ['select code from codes except select code from t', []],
  ['select p.number as n from people p intersect select code from t', ['12', '7']],
  ['select count(*) from (select code from t union select number from people)', [5]],
  ['select number from people union all select qty from t where qty > 9 order by 1', ['7', '10', '12', '100']],
  // Calculated text.
  ["select coalesce(total, '?') || '' from t", ['9', '150.00', '1000', '?', '-12.50']],
  ["select '#' || case when total > 200 then total end from t", [null, null, '#1000', null, null]],
  ["with x as (select t.total as due from t) select due || '' from x limit 2", ['9', '150.00']],
  ['select part from rates order by part', ['.5', '9', '10']],
  ["select id from t where strftime('%m', day) = 1", ['a']],
  ["select id from t where cast(strftime('%m', day) as integer) = '02'", ['b']],
  ["select group_concat(total, ' ') from t where id < 'd'", ['9 150.00 1000']],
])('%s', (sql, result, params) => {
  expect(firstColumn(sql, params)).toEqual(result)
})

test('what is only selected comes back as it was written', () => {
  const rows = (sql) => query({ sql, tables }).data
  expect(rows('select * from t')).toEqual(tables.t)
  expect(rows('select sum from (select total as sum from t order by total limit 2)')).toEqual([
    { sum: '' },
    { sum: '-12.50' },
  ])
  expect(rows("select * from releases where name <> 'old'")).toEqual(tables.releases.slice(1))
  expect(firstColumn('select version from releases')).toEqual(['1.1', '1.9', '1.10'])
})

test.each([
  'select sum(amount) from t',
  'select avg(t.amount) over () from t',
  'select total(distinct amount) from t',
  'select 2 * "amount" from t',
  'select -amount from t',
  'select round(coalesce(amount, 0)) from t',
  'select cast(amount as real) from t',
  "select printf('%s: %.2f', id, amount) from t",
  'select case when qty then amount end + 1 from t',
  'with x as (select amount from t) select (amount) / 2 from x',
  'select id from t where amount > 100',
  'select id from t where total < amount',
  'select id from t where amount between 1 and 2000',
  "select id from t where amount > '100'",
  'select id from t where amount = 1200.5',
  'select id from t order by amount desc',
  'select amount from t order by 1',
  'select amount as a from t order by a',
  'select max(amount) from t',
  'update t set qty = qty + amount',
  'create table sums as select sum(amount) from t',
])('%s fails, naming the column and the cell', (sql) => {
  expect(() => firstColumn(sql)).toThrow(/amount.*` holds "1,200.50"/)
})

test.each([
  ['select sum(score) from t', '`score` holds "n/a"'],
  ['select max(score) from t', '`score` holds "n/a"'],
  ['select * from rates order by share', '`share` holds "5%"'],
  ['select * from (select amount as due from t) order by due', '`due` holds "1,200.50"'],
  ['select day - 1 from t', '`day` holds "2027-01-31"'],
  ["select id from t where total > '1,000'", 'holds "1,000"'],
  ["select '99999999999999999999' + 1", 'too many digits'],
])('%s fails', (sql, message) => {
  expect(() => firstColumn(sql)).toThrow(message)
})

test('a file gets the names that were written, and none of our functions', () => {
  const database = fileInWorkspace(workspaceWith(), 'a.db')
  const run = (sql) => query({ sql, tables, database, allowWrites: true }).data
  run('create table kept as select amount, qty*2 from t')
  run('create table checked (n check (n + 1 > 0), m as (n * 2))')
  run('create view seen as select "qty*2" + 1 as n from kept')
  expect(run('select max(n) as n from seen')).toEqual([{ n: 201 }])
  expect(JSON.stringify(run('select sql from sqlite_schema'))).not.toContain('stepwell')
  expect(() => run('select sum(amount) from kept')).toThrow('"1,200.50"')
})

test.each([
  'select a+b*2, -a, - -a, ~a, a%2, a-1-1, a/2, 1e2+.5, 0x10|a, a<<1, not a>1, a>1=b>1, 1_000 from n',
  'select distinct -a x, n.*, a isnull, b not null, b notnull, a is not distinct from b from n order by 1 desc nulls last',
  "select a /* + */ + 1, '--' || s, s like 'X%' escape '!', s not like 'y', x'41', [a]*`b`, \"a\" -- end\nfrom n;",
  'select * from n where (a, b) > (1, 2) and (a, b) in (select a, b from n) and a not in (9) and not exists (select 1 where 0)',
  'select * from n where (a, b) = (select a, b from n limit 1) or (select a, b from n) > (select 5, 5)',
  "select s from n where s collate nocase > 'X' or s = 'x' collate nocase order by s collate nocase",
  'select sum(a) filter (where b > 2) over w * 2, rank() over (order by a + 1) from n window w as (order by a rows between 1 preceding and current row)',
  'select sum(a) over (partition by b > 2 order by a range between unbounded preceding and 1 + 1 following) from n',
  "select case a when 1 then -1 else case when b > 3 then 2 end * 2 end + 1, group_concat(s, ',' order by a * -1) from n group by a having sum(a) > 0",
  'with recursive total(i) as (values (1) union all select i + 1 from total where i < 5) select sum(i), count(*) * 2 from total',
  'with x as not materialized (select a + 1 from n) select "a + 1" from x limit 1 + 1 offset 2 - 1',
  'select a + 1 from n union select b * 2 from n order by a + 1',
  "select '{\"k\": 2}' ->> 'k' * a, value + 1, cast(a as text) || 1, cast(a / 2.0 as decimal(9, 2)) from n, json_each('[1]')",
  'select x.a from n x left join n as y on y.a = x.a + 1 natural join (select 1 as a) where x.a between 0 and 1 + 1 and 1',
  'select a isnull = 0, b not null - 1, a notnull > 0, a in (1, 2) * b, a in (b - 1) * b from n',
  "select s, offset - a > 0 from (select s collate nocase, a, b as offset from n) where s > 'x' limit 5 offset -1",
  'select a from n intersect select b - 1 from n except select 9',
  'select 1 + a, b + 1 as c from n where c > 3 order by c',
  'update or ignore n set a = a + 1, (b, s) = (b * 2, s || 1), b = (a + 1) = 2 where a >= 2 returning a * 2, *',
  'insert into u (k, v) select a, b + 1 from n where true on conflict (k) where k > 0 do update set v = excluded.v + v returning v',
  'insert into total (k) values (1 + 1), (-3) returning k',
  'delete from n where a + 1 > (select avg(a) from n) returning s',
])('on numbers, %s gives what SQLite gives', (sql) => {
  const [ours, theirs] = [0, 1].map(() => {
    const database = fileInWorkspace(workspaceWith(), 'a.db')
    new Sqlite(database.file)
      .exec(`create table n (a integer, b integer, s text); insert into n values (1, 2, 'x'), (2, 3, 'Y'), (3, 5, 'z');
        create table u (k, v); create unique index part on u (k) where k > 0; insert into u values (1, 1); create table total (k)`)
      .close()
    return database
  })
  const plain = new Sqlite(theirs.file)
  const rows = plain.prepare(sql).raw().all()
  plain.close()
  const shown = (cell) => (Buffer.isBuffer(cell) ? cell.toString('hex') : cell)
  expect(query({ sql, database: ours, allowWrites: true }).data.map(Object.values)).toEqual(
    rows.map((row) => row.map(shown)),
  )
})

function indexedFile() {
  const database = new Sqlite(':memory:')
  database.exec(`create table sales (id integer primary key, total real, day text, mixed real, figure text);
    insert into sales values (1, 9, '2027-01-31', 5, '9'), (2, 150, '2027-02-01', '1,200.50', '150')`)
  for (const name of ['total', 'day', 'mixed', 'figure']) database.exec(`create index by_${name} on sales (${name})`)
  return database
}

test.each([
  ['id > 1', [2]],
  ["total <= '100'", [1]],
  ['s.total between 100 and 200', [2]],
  ["day >= '2027-02' and day < date('2027-02-01', '+1 month')", [2]],
  ["'2027-02' > day", [1]],
  ['figure > (select 10)', [2]],
  ['figure < (select 10)', [1]],
])('a file is searched by its index for %s', (filter, ids) => {
  const database = indexedFile()
  const sql = guarded(database, `select * from sales s where ${filter}`, [])
  expect(database.prepare(`explain query plan ${sql}`).get().detail).toMatch(/^SEARCH/)
  expect(database.prepare(sql).pluck().all()).toEqual(ids)
})

test.each([
  'select * from sales where mixed < 5000',
  'select * from (select mixed as total from sales) where total < 5000',
  'select * from (select mixed total from sales) where total < 5000',
  'with x(total, b) as (select mixed, 1 from sales) select * from x where total < 5000',
])('an index does not let text by in %s', (sql) => {
  const database = indexedFile()
  expect(() => database.prepare(guarded(database, sql, [])).all()).toThrow('"1,200.50"')
})
