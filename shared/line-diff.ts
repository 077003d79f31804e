import { structuredPatch } from 'diff'

/** The lines that differ, with a few around them. Each begins with `+`, `-`, `@@` or a space. Empty if none does. */
export function lineDiff(before: string, after: string): string {
  return structuredPatch('', '', before, after)
    .hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines.filter((line) => !line.startsWith('\\'))])
    .join('\n')
}
