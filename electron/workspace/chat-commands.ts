import fs from 'node:fs'
import path from 'node:path'
import { readAgentFile, splitFrontMatter } from '#shared/agents/files.ts'
import { messageOf } from '#shared/errors.ts'
import { WORKFLOW_FOLDER } from '#shared/flow/file/name.ts'
import { excerpt } from '#shared/wording.ts'
import { readAgentText } from './agent-files.ts'
import { isFolder } from './paths.ts'

/** A Markdown file beside the workflows, whose body is a prompt. */
export interface ChatCommand {
  name: string
  description: string
  prompt: string
  problem: string | null
}

const ARGUMENTS = '$ARGUMENTS'

/** For front matter that is no YAML, which other programs let pass, or whose key is mistyped. */
function looseDescription(matter = ''): string | undefined {
  const [, typed = ''] = /^desc\w*[ \t]*:(?:[ \t]*[>|]-?(?=\s))?(.*(?:\r?\n[ \t].*)*)/im.exec(matter) ?? []
  return excerpt(typed, 1000).replace(/^(["'])(.*)\1$/, '$2') || undefined
}

function readPrompt(source: string): Pick<ChatCommand, 'description' | 'prompt'> {
  // Its front matter only describes it, as a skill's does, so a key that is wrong there is no reason to refuse it.
  const { values, body } = readAgentFile('skills', source)
  const { matter } = splitFrontMatter(source)
  if (matter === undefined && /^---[ \t]*\n/.test(body))
    throw new Error('The front matter is never closed. End it with a line of ---.')
  if (body === '') throw new Error('It is empty. Write its prompt under the front matter.')
  return { description: values.description ?? looseDescription(matter) ?? excerpt(body, 120), prompt: body }
}

export function listChatCommands(workspace: string): ChatCommand[] {
  const folder = path.join(workspace, WORKFLOW_FOLDER)
  const files = isFolder(folder) ? fs.readdirSync(folder).filter((file) => /^(?!\.|readme\.).+\.md$/i.test(file)) : []
  const byName = Map.groupBy(files.sort(), (file) => file.slice(0, -3).trim().toLowerCase().replace(/\s+/g, '-'))
  return Array.from(byName, ([name, [file, twin]]) => {
    const place = `${WORKFLOW_FOLDER}/${file}`
    try {
      if (twin) throw new Error(`${twin} has the same name. Rename one.`)
      return { name, ...readPrompt(readAgentText(workspace, place) ?? ''), problem: null }
    } catch (error) {
      return { name, description: '', prompt: '', problem: `${place}: ${messageOf(error)}` }
    }
  })
}

/** Where the prompt has no place for the input, it comes after. */
export function promptWith({ prompt }: ChatCommand, input: string): string {
  return prompt.includes(ARGUMENTS) ? prompt.split(ARGUMENTS).join(input) : `${prompt}\n\n${input}`.trim()
}
