// Text that has to read as it is, inside Markdown.

export function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>|&]/g, '\\$&')
}

export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}
