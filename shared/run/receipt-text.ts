import { clusterTag } from '../cluster.ts'
import { formatDuration } from '../duration.ts'
import { escaped, fenced } from '../markdown.ts'
import { counted } from '../wording.ts'
import { changesHeading, changesText, TRIAL_TEXT, UNDONE_TEXTS } from './changes.ts'
import type { OpenTask, Receipt, ReceiptHead, StepReceipt } from './receipt.ts'
import { addUsage, formatSpent } from './usage.ts'

// A receipt for people to read.

export function tookText({ started, ended }: { started: string | null; ended: string | null }): string {
  return started && ended ? formatDuration(Date.parse(ended) - Date.parse(started)) : ''
}

/** `approve`, or `approve, item 3`. An item of a list within a list is `item 3.1`. */
export function taskStepText({ step, stepTitle, items = [] }: Pick<OpenTask, 'step' | 'stepTitle' | 'items'>): string {
  return [stepTitle ?? step, items.length > 0 && `item ${items.join('.')}`].filter(Boolean).join(', ')
}

/** In UTC, as the receipt's other times are. */
function startedText({ started }: { started: string | null }): string {
  return started ? `${started.slice(11, 19)}Z` : ''
}

function usageCells({ usage }: Pick<ReceiptHead, 'usage'>, isShown: boolean): string[] {
  return isShown
    ? [usage.input.toLocaleString('en'), usage.output.toLocaleString('en'), formatSpent(usage)]
    : ['', '', '']
}

function itemsText({ items, reused: isReused }: StepReceipt): string {
  if (!items) return ''
  const count = (holds: (item: StepReceipt) => unknown): number => items.filter(holds).length
  const parts = { 'left out': count(({ left_out }) => left_out), reused: isReused ? 0 : count(({ reused }) => reused) }
  const rest = Object.entries(parts).map(([words, number]) => (number ? `, ${number} ${words}` : ''))
  return ` (${count(({ status }) => status === 'done')} of ${items.length} items done${rest.join('')})`
}

const roundsOf = (step: StepReceipt): StepReceipt[] => [...(step.rounds ?? []), step]

/** One row for each member, however many items have gone through it. */
function memberRows(items: StepReceipt[], prefix: string): string[][] {
  const members = Map.groupBy(
    items.flatMap(({ steps = [] }) => steps.flatMap(roundsOf)),
    ({ id }) => id,
  )
  return [...members.values()].flatMap((runs) => {
    const name = `${prefix}${runs[0]?.title}`
    const statuses = Map.groupBy(runs, ({ status, pinned }) => (pinned ? 'pinned' : status))
    const models = [...new Set(runs.flatMap(({ models }) => models))]
    const usage = runs.map(({ usage }) => usage).reduce(addUsage)
    const status = Array.from(statuses, ([word, { length }]) => `${length} ${word}`).join(', ')
    const inner = runs.flatMap((run) => run.items ?? run)
    return [
      [name, status, '', '', '', models.join(', '), ...usageCells({ usage }, models.length > 0)],
      ...memberRows(inner, `${name} › `),
    ]
  })
}

function stepRows(step: StepReceipt, prefix: string): string[][] {
  return roundsOf(step).flatMap((round, index) => {
    const name = `${prefix}${round.title}${step.rounds ? ` (round ${index + 1})` : ''}`
    const status = `${round.status}${round.pinned ? ', pinned' : round.reused ? ', reused' : ''}`
    const row = [
      `${name}${itemsText(round)}`,
      status,
      startedText(round),
      tookText(round),
      `${round.attempts || ''}`,
      round.models.join(', '),
    ]
    const inside = round.steps ?? round.calls?.flatMap(({ steps }) => steps) ?? []
    return [
      [...row, ...usageCells(round, round.models.length > 0)],
      ...inside.flatMap((inner) => stepRows(inner, `${name} › `)),
      ...memberRows(round.items ?? [], `${name} › `),
    ]
  })
}

const MODEL_COLUMNS = 4

/** A heading row, a row for each step, and the totals. */
export function receiptTable(receipt: Receipt): string[][] {
  const hasModel = receipt.steps.flatMap(roundsOf).some(({ models }) => models.length > 0)
  return [
    ['Step', 'Status', 'Started', 'Took', 'Tries', 'Model', 'Tokens in', 'Tokens out', 'Cost'],
    ...receipt.steps.flatMap((step) => stepRows(step, '')),
    ['Total', receipt.status, startedText(receipt), tookText(receipt), '', '', ...usageCells(receipt, true)],
  ].map((row) => (hasModel ? row : row.slice(0, -MODEL_COLUMNS)))
}

/** `the canvas`, `the worker digest, late`. */
export function originText({ origin, worker, late }: Pick<Receipt, 'origin' | 'worker' | 'late'>): string {
  const name = origin === 'api' ? 'HTTP API' : origin === 'mcp' ? 'MCP client' : origin
  return `the ${name}${worker ? ` ${worker}` : ''}${late ? ', late' : ''}`
}

export function receiptFacts(receipt: Receipt): [string, string][] {
  const { run, subject, rerun_of, until, one_item } = receipt
  return [
    ...(subject ? [['Subject', subject] as [string, string]] : []),
    [
      'Run',
      `${run}${rerun_of ? `, going on from ${rerun_of}` : ''}${until ? `, as far as ${until}` : ''}${one_item ? ', with one item' : ''}`,
    ],
    ['Started', `${receipt.started}, from ${originText(receipt)}`],
    ...(receipt.quiet ? [['Quiet', 'Nothing was new.'] as [string, string]] : []),
    ...(receipt.cluster ? [Object.values(clusterTag(receipt.cluster)) as [string, string]] : []),
    ...(receipt.trial ? [['Trial', TRIAL_TEXT] as [string, string]] : []),
    ...(receipt.undone ? [['Undone', UNDONE_TEXTS[receipt.undone]] as [string, string]] : []),
    ['Mode', `${receipt.mode}. ${receipt.mode_reason}`],
  ]
}

const MOST_FAILURES_TOLD = 20

/** The failures that a list got past. */
function itemFailures(steps: StepReceipt[], around: number[] = []): string[] {
  return steps.flatMap(roundsOf).flatMap(({ status, items = [], steps = [] }) => [
    ...itemFailures(steps, around),
    ...items.flatMap((item, index) => {
      const place = [...around, index + 1]
      const isPassed = status !== 'failed' && item.error !== null
      return isPassed ? `Item ${place.join('.')}: ${item.error}` : itemFailures(item.steps ?? [], place)
    }),
  ])
}

function failuresText(steps: StepReceipt[]): string {
  const failures = itemFailures(steps)
  const rest = failures.length - MOST_FAILURES_TOLD
  return [...failures.slice(0, MOST_FAILURES_TOLD), ...(rest > 0 ? [`And ${counted(rest, 'other')}.`] : [])].join('\n')
}

export function receiptTexts({
  input,
  inputs,
  output,
  error,
  events,
  steps,
  changes,
  trial,
}: Receipt): [string, string][] {
  const noted = (kind: string): string =>
    events.flatMap(({ type, step, message }) => (type === kind ? `${step}: ${message}` : [])).join('\n')
  const texts = {
    Error: error,
    'Failed items': failuresText(steps),
    Input: input,
    Inputs: Object.keys(inputs).length > 0 && JSON.stringify(inputs),
    Output: output,
    [changesHeading(trial)]: changes && changesText(changes),
    Warnings: noted('warning'),
    Notes: noted('notice'),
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
    ...receiptTexts(receipt).map(([label, text]) => `## ${label}\n\n${fenced(text)}`),
    '## Steps',
    [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
  ].join('\n\n')}\n`
}
