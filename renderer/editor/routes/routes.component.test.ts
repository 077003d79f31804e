import { expect, test } from '../../testing/app.ts'

async function addRoute(app, number, condition, action) {
  await app.button('Add a route').click()
  const route = app.inspector.getByRole('group', { name: `Route ${number}` })
  await route.getByLabel('Decided by').selectOption(condition)
  await route.getByLabel('Action').selectOption(action)
  return route
}

test('routes: abort on ERROR:, else continue', async ({ app }) => {
  app.workflow('f', {
    nodes: [
      { id: 'reply', type: 'set', value: '{{ input }}', position: { x: 0, y: 0 } },
      { id: 'send', type: 'set', value: 'Sent: {{ incoming.text }}', position: { x: 280, y: 0 } },
    ],
    edges: [{ from: 'reply', to: 'send' }],
  })
  await app.open('f')
  await app.card('reply').click()
  await app.button('Add routes').click()
  const first = await addRoute(app, 1, 'Condition', 'Abort')
  await first.getByLabel('Operator').selectOption('matches the pattern')
  await first.getByLabel('Value').fill('ERROR(?=:)')
  await expect(first).toContainText('RE2, which has no lookahead')
  await first.getByLabel('Operator').selectOption('contains')
  await first.getByLabel('Value').fill('ERROR:')
  await addRoute(app, 2, 'Always', 'Continue')

  await app.pressRun('All is well')
  await expect(app.runStatus).toHaveText('Done')
  await expect(app.card('send')).toHaveAttribute('data-status', 'done')
  await app.pressRun('Error: no stock')
  await expect(app.runStatus).toHaveText('Failed')
  await expect(app.runPanel).toContainText('Error: no stock')
})

test('routes: continue if the answer is complete, else go back and refine', async ({ app }) => {
  const model = await app.model(({ line, prompt }) => {
    if (line.startsWith('Condition:')) return prompt.includes('draft++') ? 'Yes, it is.' : 'No.'
    return line === 'Answer.' ? 'draft' : `${/draft\+*/.exec(prompt)[0]}+`
  })
  app.workflow('f', {
    nodes: [
      { id: 'answer', type: 'agent', instructions: 'Answer.' },
      { id: 'refine', type: 'refine', title: 'Refine Answer', instructions: 'Improve.' },
    ],
    edges: [{ from: 'answer', to: 'refine' }],
  })
  await app.open('f')
  await app.card('refine').click()
  await app.button('Add routes').click()
  const always = await addRoute(app, 1, 'Always', 'Go to task')
  await always.getByLabel('Step to go to').selectOption('Refine Answer')
  await expect(always.getByLabel('Times back, at most')).toHaveValue('3')
  const judged = await addRoute(app, 2, 'LLM eval', 'Continue')
  await judged.getByLabel('Question').fill('Is this a complete and accurate answer?')
  await judged.getByRole('button', { name: 'Move up' }).click()

  await app.pressRun()
  await expect(app.runStatus).toHaveText('Done')
  const judging = 'Condition: Is this a complete and accurate answer?'
  expect(model.requests.map(({ line }) => line)).toEqual(['Answer.', 'Improve.', judging, 'Improve.', judging])
  expect((await app.json('runs'))[0].output).toBe('draft++')
})
