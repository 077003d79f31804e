import { expect, test } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'

test('going on runs a function again once a file that its module imports has changed', async () => {
  const space = new TestWorkspace({
    f: {
      nodes: [
        { id: 'rate', type: 'function', module: 'main.js', function: 'rate' },
        { id: 'save', type: 'set', value: '{{ 6 / int(steps.rate.data) }}' },
      ],
      edges: [{ from: 'rate', to: 'save' }],
    },
  })
  space.write('main.js', "import value from './rate.json'\nexport const rate = () => value")
  space.write('rate.json', '0')
  const { run, status } = await space.run('f')
  expect(status).toBe('failed')
  space.write('rate.json', '2')
  const { start } = await space.service.debugging.prepare({ run, origin: 'command' })
  expect(await space.rest(start())).toMatchObject({ status: 'done', output: '3' })
})
