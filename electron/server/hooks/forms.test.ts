import { expect, test } from 'vitest'
import { ECHO } from '../../service/triggers/testing/trigger-workspace.ts'
import { inLine, SECRET, startHooks } from '../testing/hooks.ts'

const FRONT = 'form: {secret: "{secrets:hook}"}\npermissions: [write]'
const CLAIM = {
  description: 'Claim <an> expense.',
  inputs: [
    { name: 'who' },
    { name: 'amount', type: 'number', unit: 'EUR' },
    { name: 'team', options: ['sales', 'ops'], default: 'ops' },
    { name: 'tags', type: 'string[]', options: ['a', 'b'], optional: true },
    { name: 'urgent', type: 'boolean', default: true },
    { name: 'receipt', type: 'file' },
    { name: 'limit', type: 'number' },
  ],
  ...inLine(
    { id: 's', type: 'save_file', path: 'receipt.txt', input: '{{ inputs.receipt }}' },
    { id: 'r', type: 'reply', body: 'Thanks, {{ inputs.who }}' },
  ),
}

async function openForm(front, workflow) {
  const hooks = await startHooks(front, workflow)
  const link = `${hooks.address}/forms/job?token=${encodeURIComponent(SECRET)}`
  const page = await (await fetch(link)).text()
  const action = new URL(/action="([^"]+)"/.exec(page)[1].replaceAll('&amp;', '&'), link)
  function send(values) {
    const body = new FormData()
    for (const [name, value] of Object.entries(values)) body.append(name, value)
    return fetch(action, { method: 'POST', body })
  }
  return { ...hooks, link, page, send }
}

const openClaim = () => openForm(`${FRONT}\ninputs: {limit: 50}`, CLAIM)
const filled = (more = {}) => ({
  who: 'Zoë',
  amount: '12,5',
  team: 'ops',
  receipt: new File(['paid'], 'r.txt'),
  ...more,
})

test('the page has a control for each input that the worker does not give, and no script', async () => {
  const { page, link, address } = await openClaim()
  const names = Array.from(page.matchAll(/<(?:input|select|textarea)[^>]* name="(\w+)"/g), ([, name]) => name)
  expect(names).toEqual(['who', 'amount', 'team', 'tags', 'tags', 'urgent', 'receipt'])
  expect(page).toContain('Claim &lt;an&gt; expense.')
  expect(page).not.toMatch(/<script|undefined|>false|false</)
  expect((await fetch(link)).headers.get('content-security-policy')).toContain("default-src 'none'")
  const [wrong, unknown] = [await fetch(`${link}x`), await fetch(`${address}/forms/none`)]
  expect([wrong.status, await wrong.text()]).toEqual([401, await unknown.text()])
})

test('a double send and a reload start one run, which gets typed inputs and the file, and its reply is shown as text', async () => {
  const { space, send, starts } = await openClaim()
  const values = filled({ who: '<script>x</script>', tags: 'b', limit: '9999' })
  const [first, second] = await Promise.all([send(values), send(values)])
  for (const reply of [first, second, await fetch(first.url)])
    expect(await reply.text()).toContain('Thanks, &lt;script&gt;x&lt;/script&gt;')
  const inputs = {
    who: '<script>x</script>',
    amount: 12.5,
    tags: ['b'],
    urgent: false,
    limit: 50,
    receipt: { name: 'r.txt' },
  }
  expect(await starts()).toMatchObject([{ inputs, trigger: { method: 'POST', body: { amount: 12.5 } } }])
  expect(space.read('receipt.txt')).toBe('paid')

  await send({ ...values, receipt: new File(['more'], 'r.txt') })
  expect(await starts()).toHaveLength(2)
})

test('what does not fit starts nothing, and the page comes back with what was typed', async () => {
  const { send, starts } = await openClaim()
  const typedRecord = JSON.stringify({ $file: '0'.repeat(64), name: 'a', type: 'text/plain', size: 1 })
  const reply = await send(filled({ who: '"><b>', amount: 'ten', team: 'board', receipt: typedRecord }))
  const page = await reply.text()
  expect(reply.status).toBe(422)
  for (const text of ['value="&quot;&gt;&lt;b&gt;"', 'This needs a number', 'Choose one of these.', 'Choose a file.'])
    expect(page).toContain(text)
  expect(await starts()).toEqual([])
})

test('with no inputs it asks for the run’s text, and shows no run but its own worker’s', async () => {
  const { space, link, send, starts } = await openForm(FRONT, ECHO)
  expect(await (await send({ input: 'one\r\ntwo' })).text()).toContain('Thank you')
  expect(await starts()).toMatchObject([{ input: 'one\ntwo' }])
  expect((await fetch(`${link}&run=${(await space.run('f')).run}`)).status).toBe(404)
  space.service.triggers.switchOff(space.folder, 'job')
  expect([(await fetch(link)).status, (await send({ input: 'late' })).status]).toEqual([503, 503])
})

test('a failure tells the sender nothing of the workspace', async () => {
  const broken = inLine({ id: 'b', type: 'read_file', path: 'private/gone.md' }, { id: 'r', type: 'reply' })
  const reply = await (await openForm(FRONT, broken)).send({})
  expect(reply.status).toBe(500)
  expect(await reply.text()).not.toContain('gone.md')
})
