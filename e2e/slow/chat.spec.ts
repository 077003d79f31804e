import { axeFindings } from '../support/axe.ts'
import { expect, test } from '../support/model.ts'

const refund = {
  description: 'Pays a customer back.',
  inputs: [{ name: 'amount', type: 'number', label: 'Amount', unit: 'EUR' }],
  nodes: [
    { id: 'note', type: 'set', title: 'Note the order', value: '{{ input }}' },
    { id: 'draft', type: 'agent', title: 'Draft the reply', instructions: 'Draft' },
    { id: 'ok', type: 'human_task', title: 'Pay it?' },
  ],
  edges: [
    { from: 'note', to: 'draft' },
    { from: 'draft', to: 'ok' },
  ],
  result: '{{ inputs.amount }} paid: {{ steps.ok.data.note }}',
}

async function openChat(app) {
  const page = await app.launch()
  await app.button('Chat').click()
  const box = page.getByRole('textbox', { name: 'Message' })
  await expect(box).toBeEditable()
  return { page, box, talk: page.getByRole('region', { name: 'Conversation', exact: true }) }
}

test('/name runs in the chat through its form, and goes on there after a kill', async ({ app, model }) => {
  app.writeSettings(model.settings)
  app.writeFlow('refund', refund)
  app.writeFlow('read', { nodes: [{ id: 'open', type: 'read_file', path: 'gone.txt' }] })
  app.write('.agents/workflows/review.md', '---\ndescription: Looks it over.\n---\nReview $ARGUMENTS')
  let { page, box, talk } = await openChat(app)

  await expect(box).toBeFocused()
  await page.keyboard.type('/re')
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText([/read/, /refund.*back/, /review.*over/])
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Enter')
  await page.keyboard.type('order 7\n')
  await expect(page.getByText('The input "amount" is missing.')).toBeVisible()
  await expect(page.getByLabel('Amount')).toBeFocused()
  await page.keyboard.type('12,5\n')

  await expect(talk.getByText('/refund › Note the order')).toBeVisible()
  await expect(talk.getByRole('heading', { name: '/refund › Draft the reply' })).toBeVisible()
  await expect(talk.getByText('Tea sales are up', { exact: true })).toBeVisible()
  model.finishReplies()
  await expect(talk.getByLabel('Note')).toBeVisible()
  await box.fill('/re')
  expect(await axeFindings(page, 'main')).toEqual([])
  await box.fill('Half a thought')
  await app.button('Runs').click()
  await app.button('Chat').click()
  await expect(box).toHaveValue('Half a thought')
  await app.kill()
  ;({ page, box, talk } = await openChat(app))

  await expect(box).toHaveValue('Half a thought')
  await talk.getByLabel('Note').fill('Dented tin')
  await talk.getByRole('button', { name: 'Approve' }).click()
  await expect(talk.getByText('12.5 paid: Dented tin')).toBeVisible()
  await expect(box).toBeFocused()
  expect(model.requests).toHaveLength(1)
})
