import { expect, test } from 'vitest'
import { AGENT_FOLDERS } from '#shared/agents/files.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { listAgentFiles } from './agent-files.ts'

test('a rule whose file ends in .MD is not passed over', () => {
  const space = new TestWorkspace()
  space.write(`${AGENT_FOLDERS.rules}/tone.MD`, 'Be kind.')
  expect(listAgentFiles(space.folder, 'rules')).toMatchObject([{ name: 'tone', body: 'Be kind.' }])
})
