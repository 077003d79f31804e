import { type Prompt, paragraphs } from './prompt.ts'

/** Sets text apart from the instructions around it. The tag is one that the text does not hold, so it cannot close it. */
export function enclosed(tag: string, text: string): string {
  let name = tag
  while (text.includes(`</${name}>`)) name += '_'
  return `<${name}>\n${text}\n</${name}>`
}

export function withInput(instructions: Prompt | string, input: string): Prompt {
  return paragraphs(instructions, input !== '' && enclosed('input', input))
}
