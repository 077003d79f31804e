import type { Interface } from 'node:readline/promises'
import { Writable } from 'node:stream'
import type { Answer } from '#shared/forms/form.ts'
import type { OpenTask } from '#shared/run/receipt.ts'
import { taskStepText } from '#shared/run/receipt-text.ts'
import { type Json, type JsonObject, toText } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import type { Service } from '../service/service.ts'
import { readKeyboard } from './keyboard.ts'
import { harmless, say } from './output.ts'

type Prompts = ReturnType<typeof import('#shared/forms/fields.ts').promptsOf>
type Question = (prompt: string, isSecret?: boolean) => Promise<string>

/** A choice can be typed as its number, its label or its value. */
function pick<T extends { label: string }>(typed: string, choices: T[], valueIn: (choice: T) => string): T | undefined {
  const word = typed.trim().toLowerCase()
  return (
    choices.find((choice) => [choice.label, valueIn(choice)].some((name) => name.toLowerCase() === word)) ??
    choices[Number(word) - 1]
  )
}

function numbered(choices: { label: string }[]): string {
  return choices.map(({ label }, index) => `${index + 1} ${label}`).join(', ')
}

/** Undefined keeps the value that the form opened with. */
async function askField(
  { label, kind, options, value }: Prompts['fields'][number],
  question: Question,
): Promise<Json | undefined> {
  const hint = kind === 'boolean' ? ' (yes or no)' : options.length > 0 ? ` (${numbered(options)})` : ''
  const isEmpty = kind === 'secret' || value === null || String(value) === ''
  const typed = await question(
    `${label}${hint}${isEmpty ? '' : ` [${Array.isArray(value) ? value.join(', ') : toText(value)}]`}: `,
    kind === 'secret',
  )
  if (typed.trim() === '') return undefined
  if (kind === 'boolean')
    return /^(y|yes|true)$/i.test(typed.trim()) || (/^(n|no|false)$/i.test(typed.trim()) ? false : typed)
  if (kind !== 'choice' && kind !== 'choices') return typed
  return (kind === 'choices' ? typed.split(',') : [typed]).map(
    (word) => pick(word, options, (option) => option.value)?.value ?? word.trim(),
  )
}

async function fillIn(task: OpenTask, opening: JsonObject, question: Question): Promise<Answer> {
  const { promptsOf, withValue } = await import('#shared/forms/fields.ts')
  const { texts, fields, actions } = promptsOf({ ...task.form, data: opening })
  for (const text of texts) say(text)
  let data = opening
  for (const field of fields) {
    const value = await askField(field, question)
    if (value !== undefined) data = withValue(data, field.path, value)
  }
  for (;;) {
    const chosen = pick(await question(`${numbered(actions)}? `), actions, ({ name }) => name)
    if (chosen) return { action: chosen.name, source: chosen.source, data }
    say('Type the number or the name of one of these.')
  }
}

export function openTerminal(signal: AbortSignal): { terminal: Interface; question: Question } {
  let isMuted = false
  const output = new Writable({
    write(chunk, _, done) {
      if (!isMuted) process.stderr.write(chunk)
      done()
    },
  })
  Object.defineProperty(output, 'columns', { get: () => process.stderr.columns })
  // With a history, the Up key would bring a secret back.
  const terminal = readKeyboard({ output, terminal: true, historySize: 0 })
  const question: Question = (prompt, isSecret = false) => {
    const answer = terminal.question(harmless(process.stderr, prompt), { signal })
    isMuted = isSecret
    return answer.finally(() => {
      isMuted = false
      if (isSecret) say('')
    })
  }
  return { terminal, question }
}

/** The other runs that an "always" has answered, each until it ends or waits again. */
export async function goOnWithSettled(runs: Service['runs'], settled: string[] = []): Promise<void> {
  for (const run of settled) {
    while (runs.goOn(run) === 'running') await runs.nextLook()
    say(`Run ${run} asked the same, and is now ${runs.row(run).status}.`)
  }
}

/** Asks a task at the terminal until it is answered, here or elsewhere. False if the person left it with Ctrl-D. */
export async function askAtTerminal({ tasks, runs }: Service, task: OpenTask): Promise<boolean> {
  const over = new AbortController()
  const { terminal, question } = openTerminal(over.signal)
  terminal.on('SIGINT', () => runs.stop(task.run)).on('close', () => over.abort())
  const watch = setInterval(() => {
    runs.goOn(task.run)
    if (!tasks.get(task.id)) over.abort()
  }, 100)

  say(
    [
      '',
      task.items?.length ? taskStepText(task) : undefined,
      task.title,
      task.note,
      ...task.details.map(({ label, text }) => `${label}:\n${clipped(text, 4000)}`),
    ]
      .filter((line) => line !== undefined)
      .join('\n'),
  )
  try {
    for (let data = task.form.data ?? {}; ; ) {
      const answer = await fillIn(task, data, question)
      let result = await tasks.answer(task.id, answer, false)
      if (result.outcome === 'changed') {
        if (!/^y/i.test(await question(`${result.message} Go on as it started (yes or no)? `))) return false
        result = await tasks.answer(task.id, answer, true)
      }
      if (result.outcome === 'accepted') await goOnWithSettled(runs, result.settled)
      if (result.outcome !== 'refused') return true
      for (const { message } of result.faults) say(message)
      data = answer.data
    }
  } catch (error) {
    const isGone = !tasks.get(task.id)
    if (!isGone && !over.signal.aborted) throw error
    say('')
    return isGone
  } finally {
    clearInterval(watch)
    terminal.close()
  }
}
