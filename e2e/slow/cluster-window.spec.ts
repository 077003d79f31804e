import { expect, test } from '../support/cluster.ts'

test('a run is started on the cluster, the app quits, and a colleague’s app answers its task', async ({
  app,
  cluster,
}) => {
  cluster.writeFlow('refund', [
    { id: 'ask', type: 'human_task', title: 'Refund it?' },
    { id: 'end', type: 'set', value: '{{ input }}: {{ incoming.data.action }}' },
  ])
  cluster.machine({}, { cluster: undefined }, app)
  const page = await app.launch()
  await app.button('Settings').click()
  await app.button('Add a cluster').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Temporal’s address').fill(cluster.temporal.address)
  await dialog.getByLabel('Queue').fill(cluster.queue)
  await dialog.getByLabel('Store').fill('store')
  await app.button('Save').click()
  await expect(dialog).toContainText('needs a folder’s whole path')
  await dialog.getByLabel('Store').fill(cluster.store)
  await app.button('Save').click()
  await app.button('Test the cluster').click()
  await expect(page.getByRole('region', { name: 'Cluster' })).toContainText('No runner serves the queue')

  await app.button('Studio').click()
  await app.pick('refund')
  await app.button('Run on the cluster').click()
  await dialog.getByLabel('Input', { exact: true }).fill('Order 7')
  await dialog.getByRole('button', { name: 'Run' }).click()
  await expect(app.runStatus).toHaveText('Queued')
  await expect(app.runPanel).toContainText('No runner serves the queue')
  await app.quit()

  await cluster.runner(undefined, '--name', 'attic')
  const colleague = cluster.machine()
  const theirs = await colleague.launch()
  await theirs
    .getByRole('navigation', { name: 'Views' })
    .getByRole('button', { name: /^Tasks/ })
    .click()
  await colleague.button('Approve').click()
  await colleague.button('Runs').click()
  await theirs.getByText('Order 7').click()
  await expect(colleague.runStatus).toHaveText('Done')
  await expect(colleague.runPanel).toContainText('Order 7: approve')
  await expect(colleague.runPanel.getByTitle('On the runner attic')).toHaveText('Cluster')
  expect(colleague.faults).toEqual([])
})
