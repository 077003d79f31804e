import { expect, test } from 'vitest'
import { problemLine, readTriggerFile } from './file.ts'

const DIGEST = `---
workflow: digest
schedule: every weekday at 8:30
timezone: Asia/Tokyo
catch_up: none
permissions: ["write(briefs/**)"]
limits: {max_cost_usd: 0.5, timeout: 10m}
color: red
---

Yesterday
and today
`

test.each([
  ['as it is', DIGEST],
  ['with CR alone at its line ends', DIGEST.replaceAll('\n', '\r')],
  ['from Windows', `\uFEFF${DIGEST.replaceAll('\n', '\r\n')}`],
  [
    'typed loosely',
    DIGEST.replace('digest', '/digest ')
      .replace('none', 'None')
      .replace(/\["(.*)"\]/, '$1'),
  ],
])('reads a file %s', (_, text) => {
  expect(readTriggerFile(text)).toMatchObject({
    workflow: 'digest',
    source: {
      kind: 'schedule',
      config: { catchesUp: false },
      schedule: { reading: 'At 08:30, Monday through Friday', zone: 'Asia/Tokyo' },
    },
    input: 'Yesterday\nand today',
    permissions: ['write(briefs/**)'],
    limits: { cost: 0.5, time: 600_000 },
    problems: [],
  })
})

test.each([
  ['schedule: sometimes', 'Line 3: "sometimes" is not understood.'],
  ['schedule: */5 * * * *', 'Line 3: Put quotes around a value that begins with *.'],
  ['watch: *.pdf', 'Line 3: Put quotes around a value that begins with *.'],
  ['schedule: hourly\ntimezone: IST', 'Line 4: "timezone" needs a time zone such as'],
  ['schedule: hourly\ntimezone: Europe/Atlantis', 'Line 4: "timezone" needs a time zone such as'],
  ['schedule: hourly\ntime_zone: UTC', 'Line 4: Write "time_zone" as "timezone".'],
  ['webhook: true\ntimeout: 5m', 'Line 4: "timeout" belongs under "limits".'],
  ['webhook: true\nlimits: {timeout: 5}', 'Line 4: "timeout" needs a duration with its unit'],
  ['webhook: true\npermissions: [everything]', 'Line 4: This entry of "permissions" needs a rule'],
  ['schedule: hourly\nwatch: "*.pdf"', 'Line 4: A worker has one of'],
  ['watch: ../inbox/*', 'Line 3: "watch" needs a glob inside the workspace'],
  ['webhook: false', 'Line 1: Say what starts it'],
])('%j has one problem, at its line', (front, problem) => {
  const { problems } = readTriggerFile(`---\nworkflow: f\n${front}\n---\n`)
  expect(problems.map(problemLine)).toEqual([expect.stringContaining(problem)])
})

test('a file that does not begin with front matter is told so, and not that its keys are missing', () => {
  const { problems } = readTriggerFile(`# The digest\n${DIGEST}`)
  expect(problems.map(problemLine)).toEqual([expect.stringContaining('Line 1: Begin the file with a line of ---')])
})

test('a cluster’s schedule that names hours or days needs its time zone', () => {
  const faults = (keys) =>
    readTriggerFile(`---\nworkflow: f\non: cluster\n${keys}\n---\n`).problems.map(({ key }) => key)
  for (const when of ['every day at 9:00', '0 * * * 1']) expect(faults(`schedule: "${when}"`)).toEqual(['timezone'])
  for (const keys of ['schedule: every 15 minutes', 'schedule: every day at 9:00\ntimezone: UTC', 'mail: {}'])
    expect(faults(keys)).toEqual([])
})
