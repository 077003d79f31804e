import { formatDuration } from '../duration.ts'
import { escaped, fenced } from '../markdown.ts'
import type { OpenTask, Receipt, ReceiptHead, StepReceipt } from './receipt.ts'
import { formatSpent } from './usage.ts'

// A receipt for people to read.

export function tookText({ started, ended }: { started: string | null; ended: string | null }): string {
  return started && ended ? formatDuration(Date.parse(ended) - Date.parse(started)) : ''
}

/** `approve`, or `approve, item 3`. An item of a list within a list is `item 3.1`. */
export function taskStepText({ step, items = [] }: Pick<OpenTask, 'step' | 'items'>): string {
  return [step, items.length > 0 && `item ${items.join('.')}`].filter(Boolean).join(', ')
}

/** In UTC, as the receipt's other times are. */
function startedText({ started }: { started: string | null }): string {
  return started ? `${started.slice(11, 19)}Z` : ''
}

function usageCells({ usage }: StepReceipt | ReceiptHead, isShown: boolean): string[] {
  return isShown
    ? [usage.input.toLocaleString('en'), usage.output.toLocaleString('en'), formatSpent(usage)]
    : ['', '', '']
}

function stepRows(step: StepReceipt, prefix: string): string[][] {
  const rounds = step.rounds ? [...step.rounds, step] : [step]
  return rounds.flatMap((round, index) => {
    const reused = round.reused ? 0 : round.items?.filter((item) => item.reused).length
    const items = round.items
      ? ` (${round.items.filter(({ status }) => status === 'done').length} of ${round.items.length} items done${reused ? `, ${reused} reused` : ''})`
      : ''
    const name = `${prefix}${round.title}${step.rounds ? ` (round ${index + 1})` : ''}`
    const status = `${round.status}${round.pinned ? ', pinned' : round.reused ? ', reused' : ''}`
    const row = [
      `${name}${items}`,
      status,
      startedText(round),
      tookText(round),
      `${round.attempts || ''}`,
      round.models.join(', '),
    ]
    const called = (round.calls ?? []).flatMap((call) => call.steps.flatMap((inner) => stepRows(inner, `${name} › `)))
    return [[...row, ...usageCells(round, round.models.length > 0)], ...called]
  })
}

/** A heading row, a row for each step, and the totals. */
export function receiptTable(receipt: Receipt): string[][] {
  return [
    ['Step', 'Status', 'Started', 'Took', 'Tries', 'Model', 'Tokens in', 'Tokens out', 'Cost'],
    ...receipt.steps.flatMap((step) => stepRows(step, '')),
    ['Total', receipt.status, startedText(receipt), tookText(receipt), '', '', ...usageCells(receipt, true)],
  ]
}

/** `the canvas`, `the worker digest, late`. */
export function originText({ origin, worker, late }: Pick<Receipt, 'origin' | 'worker' | 'late'>): string {
  const name = origin === 'api' ? 'HTTP API' : origin === 'mcp' ? 'MCP client' : origin
  return `the ${name}${worker ? ` ${worker}` : ''}${late ? ', late' : ''}`
}

export function receiptFacts(receipt: Receipt): [string, string][] {
  const { run, rerun_of, until } = receipt
  return [
    ['Run', `${run}${rerun_of ? `, going on from ${rerun_of}` : ''}${until ? `, as far as ${until}` : ''}`],
    ['Started', `${receipt.started}, from ${originText(receipt)}`],
    ['Mode', `${receipt.mode}. ${receipt.mode_reason}`],
  ]
}

export function receiptTexts({ input, inputs, output, error, events }: Receipt): [string, string][] {
  const texts = {
    Input: input,
    Inputs: Object.keys(inputs).length > 0 && JSON.stringify(inputs),
    Output: output,
    Error: error,
    Warnings: events.flatMap(({ type, step, message }) => (type === 'warning' ? `${step}: ${message}` : [])).join('\n'),
  }
  return Object.entries(texts).flatMap(([label, text]) => (text ? [[label, text]] : []))
}

function plain(text: string): string {
  return escaped(text).replace(/\s+/g, ' ')
}

export function receiptMarkdown(receipt: Receipt): string {
  const [heading = [], ...rows] = receiptTable(receipt).map((cells) => cells.map(plain))
  return `${[
    `# /${receipt.workflow}: ${receipt.status}`,
    receiptFacts(receipt)
      .map(([label, text]) => `- ${label}: ${plain(text)}`)
      .join('\n'),
    [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    ...receiptTexts(receipt).map(([label, text]) => `## ${label}\n\n${fenced(text)}`),
  ].join('\n\n')}\n`
}
