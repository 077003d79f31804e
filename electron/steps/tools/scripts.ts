import { z } from 'zod'
import type { Tool } from '../../agents/tool-loop.ts'
import { findScript, hashOfScript, listSkills } from '../../connectors/scripts/skills.ts'
import { script } from '../script.ts'
import { defineTool } from './define.ts'

export const RUN_SCRIPT = 'run_script'

/** By this a test tells that a script has changed. Empty if there is no such script. */
export function shortHashOf(workspace: string, skill: string, name: string): string {
  try {
    return hashOfScript(findScript(workspace, skill, name)).slice(0, 12)
  } catch {
    return ''
  }
}

export function scriptTools(workspace: string): Tool[] {
  const skills = listSkills(workspace).filter(({ scripts }) => scripts.length > 0)
  if (skills.length === 0) return []
  const list = skills.map(({ name, scripts }) => `The skill "${name}" has: ${scripts.join(', ')}.`).join('\n')
  const shape = {
    skill: z.string(),
    script: z.string(),
    args: z.array(z.string()).optional(),
    input: z.string().default('').describe('Its last argument, and its standard input.'),
  }
  return [
    defineTool(
      RUN_SCRIPT,
      `Runs one of a skill’s scripts, and gives what it prints.\n${list}`,
      shape,
      async (context, { input, ...settings }) => {
        const { skill, script: name } = settings
        const hash = shortHashOf(workspace, skill, name)
        return { text: (await script(context.withInput(input), settings)).text, script: { skill, name, hash } }
      },
    ),
  ]
}
