import fs from 'node:fs'
import path from 'node:path'
import type { JsonObject } from '#shared/value.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

/** A workspace that may reach loopback, whose workflow `flow` is these steps in a chain: `a`, `b` and so on. */
export function chain(steps: object[], mode = 'bypass', settings: JsonObject = {}): TestWorkspace {
  const nodes = steps.map((step, index) => ({ id: String.fromCharCode(97 + index), ...step }))
  const edges = nodes.slice(1).map(({ id }, index) => ({ from: nodes[index]?.id, to: id }))
  const space = new TestWorkspace({ flow: { mode, nodes, edges } })
  space.settings({ mode: 'bypass', web: { allow_private: true }, ...settings })
  return space
}

/** In the skill `kit`. */
export function addScript(space: TestWorkspace, name: string, source: string): void {
  space.write('.agents/skills/kit/SKILL.md', '---\nname: kit\n---\n')
  space.write(`.agents/skills/kit/scripts/${name}`, source)
}

/** As the server `kit`. */
export function addServer(space: TestWorkspace, server: object): void {
  space.write('.mcp.json', JSON.stringify({ mcpServers: { kit: server } }))
}

/** Every byte in Stepwell's own folder. */
export function stored({ home }: TestWorkspace): string {
  const files = fs.readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return files.map(({ parentPath, name }) => fs.readFileSync(path.join(parentPath, name), 'latin1')).join()
}
