import fs from 'node:fs'
import { LLMock } from '@copilotkit/aimock'
import { expect, test } from '../support/app.ts'
import { refOf, serveSite } from '../support/site.ts'

const BRIEF = 'Matcha sales rose 18% (source: the trade figures).'

/** A model that follows a link to the figures, and cites its source only once the rule's judge has asked for it. */
function reply({ messages, tools = [] }, site) {
  const said = JSON.stringify(messages)
  const use = (name, input) => ({ toolCalls: [{ name, arguments: JSON.stringify(input) }] })
  if (tools.some((tool) => tool.function.name === 'browser_open')) {
    const { role, content } = messages.at(-1)
    if (role !== 'tool') return use('browser_open', { url: site.here })
    const figure = /Matcha sales rose \d+%/.exec(content)
    return figure ? { content: figure[0] } : use('browser_click', { ref: refOf(content, 'Figures') })
  }
  if (said.includes('Every figure names its source.') && !said.includes('You write briefs.'))
    return { content: said.includes('(source:') ? 'Yes, it does.' : 'No, the 18% has no source.' }
  if (!said.includes('rose 18%') || !said.includes('Stock matcha?')) return { content: 'I was told too little.' }
  return { content: said.includes('has no source') ? BRIEF : 'Matcha sales rose 18%.' }
}

test('the research brief runs from end to end, with an agent and a rule made in Studio', async ({ app }) => {
  const site = await serveSite({ '/': '<a href="/figures">Figures</a>', '/figures': '<h1>Matcha sales rose 18%</h1>' })
  site.pages['/figures'] += `<img src="${site.elsewhere}/tracker">`
  const model = new LLMock({ port: 0, host: '127.0.0.1' })
  model.on({ predicate: () => true }, (request) => reply(request, site))
  await model.start()
  app.writeSettings({
    model: 'local/test',
    providers: { local: { base_url: `${model.url}/v1`, prices: { test: { input: 1, output: 10 } } } },
    web: { allow_private: true },
    permissions: { deny: ['web(localhost)'] },
  })
  app.write('notes/topic.md', 'Stock matcha?')
  app.writeFlow('research-brief', fs.readFileSync(new URL('research-brief.flow.yaml', import.meta.url)))
  const page = await app.launch()
  const dialog = page.getByRole('dialog')

  for (const [kind, noun, name, body] of [
    ['Agents', 'agent', 'writer', 'You write briefs.'],
    ['Rules', 'rule', 'cites-sources', 'Every figure names its source.'],
  ]) {
    await app.button(kind).click()
    await app.button(`New ${noun}`).click()
    await dialog.getByRole('textbox').first().fill(name)
    await dialog.getByRole('textbox').last().fill(body)
    await app.button('Create').click()
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(name)
  }
  await page.getByLabel('When it is broken').selectOption('revise')
  await app.save()

  await app.button('Workflows').click()
  await app.pick('research-brief')
  await app.run()
  await expect(app.runPanel).toContainText('Connect to 127.0.0.1?', { timeout: 45_000 })
  expect(site.requests).toEqual([])
  await app.button('Answer').click()
  await app.button('Approve').click()
  await expect(app.runStatus).toHaveText('Done', { timeout: 45_000 })
  expect(app.read('briefs/topic.md')).toContain(BRIEF)
  expect(site.requests).toContain('127.0.0.1/figures')
  expect(site.requests).not.toContain('localhost/tracker')
  await model.stop()
  site.close()
})
