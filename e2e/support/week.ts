import { execFile } from 'node:child_process'
import path from 'node:path'
import { promisify } from 'node:util'
import { type App, ROOT } from './app.ts'

const line = (...nodes) => ({
  nodes,
  edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id })),
})

/** Runs on Electron's Node. Spreads the runs over the six days before, as the clock cannot be turned back for them. */
function backdate(file) {
  const database = new (require('better-sqlite3'))(file)
  const earlier = '((SELECT max(key) FROM runs) - key) * 6 * 86400000 / (SELECT max(key) FROM runs)'
  database.exec(`UPDATE runs SET started = started - ${earlier}, ended = ended - ${earlier}`)
  database.close()
}

/**
 * A workspace after a week away, opened on the home. Four invoices have failed for want of `rates.txt` and one on its
 * total, the stock check has a failed item, two refunds wait, and the report has overwritten `report.md`.
 */
export async function openAfterAWeek(app: App) {
  app.writeSettings({ workspaces: { [app.workspace]: { monthly_budget: 20 } } })
  app.writeFlow('invoices', {
    title: 'Invoices',
    mode: 'accept-edits',
    ...line(
      { id: 'read', type: 'read_file', title: 'Read the invoice', path: '{{ input }}' },
      { id: 'total', type: 'set', title: 'Find the total', value: '{{ double(incoming.text) }}' },
      { id: 'rates', type: 'read_file', title: 'Read the rates', path: 'rates.txt' },
      { id: 'book', type: 'save_file', title: 'Book it', path: 'ledger.txt', append: true, input: '{{ input }}' },
    ),
  })
  app.writeFlow('stock', {
    title: 'Stock check',
    nodes: [
      {
        id: 'count',
        type: 'read_file',
        title: 'Count each tea',
        for_each: '["sencha", "assam"]',
        keep_going: true,
        path: 'stock/{{ item }}.txt',
      },
    ],
  })
  app.writeFlow('news', {
    title: 'Supplier news',
    nodes: [{ id: 'new', type: 'only_new', key: 'item', input: ['Prices rise'] }],
  })
  app.writeFlow('refund', {
    title: 'Refunds',
    description: 'A person approves each refund.',
    subject: 'Order {{ input }}',
    nodes: [{ id: 'ask', type: 'human_task', title: 'Approve the refund' }],
  })
  app.writeFlow('report', {
    title: 'Weekly report',
    mode: 'accept-edits',
    nodes: [{ id: 'save', type: 'save_file', title: 'Save the report', path: 'report.md', input: 'Sales are up.' }],
  })
  const workers = {
    invoices: 'watch: inbox/*.txt',
    stock: 'schedule: 0 6 29 2 *',
    news: 'schedule: 0 7 29 2 *',
    report: 'schedule: 0 8 29 2 *',
  }
  for (const [name, front] of Object.entries(workers))
    app.write(`.agents/workers/${name}/WORKER.md`, `---\nworkflow: ${name}\n${front}\n---\n`)
  app.write('stock/sencha.txt', '12')
  app.write('report.md', 'My own notes.')

  const page = await app.launch()
  const call = async (channel, input) => {
    const reply = await page.evaluate(
      (asked) => window.stepwell.call(...asked),
      [channel, { workspace: app.workspace, ...input }],
    )
    if ('error' in reply) throw new Error(reply.error)
  }
  for (const name of Object.keys(workers)) await page.getByRole('switch', { name: `Worker ${name}` }).click()
  await page.getByRole('switch', { checked: true }).nth(3).waitFor()
  for (const name of ['acme', 'birch', 'cole', 'dunn']) app.write(`inbox/${name}.txt`, '120')
  app.write('inbox/smudged.txt', 'twelve')
  for (const [name, input = ''] of [
    ['news'],
    ['news'],
    ['news'],
    ['news'],
    ['stock'],
    ['refund', 'A-7'],
    ['refund', 'B-2'],
    ['report', 'Week 52'],
  ])
    await call('runs.start', { name, input, inputs: {} })
  await page.getByRole('button', { name: 'Last runs of invoices: 5 failed' }).waitFor()
  const backdating = `(${backdate})(${JSON.stringify(path.join(app.home, 'stepwell.db'))})`
  await promisify(execFile)(process.env.STEPWELL_ELECTRON, ['-e', backdating], {
    cwd: ROOT,
    env: { ...app.env, ELECTRON_RUN_AS_NODE: '1' },
  })
  // Whoever comes back has seen none of the messages.
  await page.reload()
  return page
}
