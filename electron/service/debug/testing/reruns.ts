import { TestWorkspace } from '../../../testing/workspace.ts'

export const agent = (id, more = {}) => ({ id, type: 'agent', instructions: id, tools: [], ...more })
export const set = (id, value, more = {}) => ({ id, type: 'set', value, ...more })
export const broken = (id) => set(id, '{{ incoming.data.nope }}')
export const append = { id: 'log', type: 'save_file', path: 'log.txt', append: true }
export const chain = (...nodes) => ({
  mode: 'accept-edits',
  nodes,
  edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id })),
})
export const reused = ({ steps }) => steps.filter((step) => step.reused).map(({ id }) => id)

export async function setUp(workflows, script?) {
  const space = new TestWorkspace(workflows)
  const model = await space.model(script)
  /** What the model has been asked since the last look. */
  const asked = () => model.requests.splice(0).map(({ line }) => line)
  async function rerun({ run }, request = {}) {
    asked()
    const { forecast, start } = await space.service.debugging.prepare({ run, origin: 'command', ...request })
    return { forecast, ...(await space.rest(start())) }
  }
  const tryOut = async (until?) =>
    space.rest(
      await space.service.debugging.tryOut({ workspace: space.folder, name: 'f', input: '', inputs: {} }, until),
    )
  return { space, model, asked, rerun, tryOut }
}
