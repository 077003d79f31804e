import { stripVTControlCharacters } from 'node:util'
import { textsIn } from '#shared/expr/template.ts'
import type { RunStatus } from '#shared/run/events.ts'
import type { Receipt, TaskListing } from '#shared/run/receipt.ts'
import { receiptFacts, receiptTable, receiptTexts, taskStepText } from '#shared/run/receipt-text.ts'
import { excerpt } from '#shared/wording.ts'

export const EXIT = { done: 0, failed: 1, refused: 2, waiting: 3 } as const

export function exitCodeOf(status: RunStatus): number {
  if (status === 'done') return EXIT.done
  return status === 'waiting' || status === 'running' ? EXIT.waiting : EXIT.failed
}

/** Text from files and models must not be able to steer the terminal that it is shown on. */
export function harmless(stream: NodeJS.WriteStream, text: string): string {
  return stream.isTTY ? stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '') : text
}

export function print(text: string): void {
  if (text !== '') process.stdout.write(harmless(process.stdout, text.endsWith('\n') ? text : `${text}\n`))
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined)}\n`)
}

/** Progress and reasons go to standard error, which leaves standard output to the result. */
export function say(text: string): void {
  process.stderr.write(harmless(process.stderr, `${text}\n`))
}

/** Columns that no row fills are left out, with their headings. */
export function table([heading = [], ...body]: string[][]): string {
  const kept = [...heading.keys()].filter((column) => body.some((row) => row[column]))
  const rows = [heading, ...body].map((row) => kept.map((column) => excerpt(row[column] ?? '', 80)))
  const widths = kept.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0))
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}

function actionsOf({ messages }: TaskListing): string {
  const names = textsIn(messages).filter(([path]) => path.slice(-3).join('.') === 'action.event.name')
  return [...new Set(names.map(([, name]) => name))].join(', ')
}

export function tasksTable(tasks: TaskListing[]): string {
  return table([
    ['Task', 'Workflow', 'Subject', 'Step', 'Kind', 'Title', 'Actions'],
    ...tasks.map((task) => [
      task.id,
      task.workflow,
      task.subject,
      taskStepText(task),
      task.kind,
      task.title,
      actionsOf(task),
    ]),
  ])
}

export function receiptText(receipt: Receipt): string {
  return [
    [
      `/${receipt.workflow}: ${receipt.status}`,
      ...receiptFacts(receipt).map(([label, text]) => `${label}: ${text}`),
    ].join('\n'),
    ...(receipt.tasks.length > 0 ? [tasksTable(receipt.tasks)] : []),
    ...receiptTexts(receipt).map(([label, text]) => `${label}:\n${text}`),
    table(receiptTable(receipt)),
  ].join('\n\n')
}
