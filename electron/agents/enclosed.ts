/** Sets text apart from the instructions around it. The tag is one that the text does not hold, so it cannot close it. */
export function enclosed(tag: string, text: string): string {
  let name = tag
  while (text.includes(`</${name}>`)) name += '_'
  return `<${name}>\n${text}\n</${name}>`
}

export function withInput(instructions: string, input: string): string {
  return input === '' ? instructions : `${instructions}\n\n${enclosed('input', input)}`
}
