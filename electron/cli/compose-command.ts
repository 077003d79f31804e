import path from 'node:path'
import type { Command } from 'commander'
import {
  type ComposedDraft,
  draftProblemText,
  LEFT_OPEN,
  NONE_PASSED,
  progressText,
  type Question,
  scheduleAdvice,
  type Turn,
} from '#shared/api/compose.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { addUsage, NO_USAGE, type Usage } from '#shared/run/usage.ts'
import { freeName } from '../service/compose/names.ts'
import type { Composing } from '../service/compose/workflow.ts'
import { findTarget } from '../service/workflows/checking.ts'
import { workflowFile } from '../workspace/workflow-files.ts'
import { openTerminal } from './asking.ts'
import { canAsk } from './keyboard.ts'
import { EXIT, print, printJson, say } from './output.ts'
import type { Session } from './session.ts'

interface Options {
  save?: boolean
  name?: string
  change?: string
}

type Ask = (prompt: string) => Promise<string>
type Ending = { usage: Usage } & ({ draft: ComposedDraft; saves: boolean } | { error: string })

function existingWorkflow({ workspace, service }: Session, nameOrFile: string): Composing['existing'] {
  const { name, file } = findTarget(workspace, nameOrFile)
  if (file) throw new Refusal(`${nameOrFile} is not one of this workspace’s workflows.`)
  const { text, draft } = service.workflows.read(workspace, name)
  if (draft) throw new Refusal(`${name} has unsaved edits in the app. Save them, or ask for the change there.`)
  return { name, text: text ?? '' }
}

async function askQuestion({ question, answers }: Question, ask: Ask): Promise<string> {
  say(['', question, ...answers.map((answer, index) => `  ${index + 1}  ${answer}`)].join('\n'))
  const typed = (
    await ask(`${answers.length > 0 ? 'A number, your' : 'Your'} own answer, or Enter to leave it open: `)
  ).trim()
  // "3" is itself an answer to "How many?", where that is on offer.
  return answers.includes(typed) ? typed : (answers[Number(typed) - 1] ?? (typed || LEFT_OPEN))
}

function sayAbout({ summary, warnings, effects, schedule }: ComposedDraft): void {
  say(summary)
  if (effects.length > 0) say(`It can: ${effects.join(', ')}`)
  for (const warning of warnings) say(`Warning: ${draftProblemText(warning)}`)
  if (schedule) say(scheduleAdvice(schedule))
}

/** True to save, false not to, or else the change that is wanted. */
async function review(draft: ComposedDraft, before: string | undefined, ask: Ask): Promise<boolean | string> {
  const { lineDiff } = await import('#shared/line-diff.ts')
  say(`\n${before === undefined ? draft.text : `${lineDiff(before, draft.text) || 'Nothing has changed.'}\n`}`)
  sayAbout(draft)
  let typed = ''
  while (!typed) typed = (await ask(`Save /${draft.name}? Type yes, no, or a change to make: `)).trim()
  return /^y(es)?$/i.test(typed) || (/^no?$/i.test(typed) ? false : typed)
}

/** Without `ask` there is one turn, and no question. */
async function converse(session: Session, start: Composing, signal: AbortSignal, ask?: Ask): Promise<Ending> {
  const { composeWorkflow } = await import('../service/compose/workflow.ts')
  const turns: Turn[] = [...start.turns]
  let draft: ComposedDraft | undefined
  let usage = NO_USAGE
  for (;;) {
    const reply = await composeWorkflow(
      session.service.workflows,
      { ...start, turns, draft, mayAsk: ask !== undefined },
      {
        signal,
        onProgress: (progress) => say(progressText(progress)),
        onCost: (dollars) => session.service.addComposerSpend(session.workspace, dollars),
      },
    ).catch((error) => {
      // A draft that is already there outlives a change that could not be made.
      if (!draft || signal.aborted) throw error
      return { outcome: 'broken', usage: NO_USAGE, error: messageOf(error) } as const
    })
    usage = addUsage(usage, reply.usage)
    if (reply.outcome === 'question') {
      const answer = ask ? await askQuestion(reply, ask) : LEFT_OPEN
      turns.push({ kind: 'question', text: reply.question }, { kind: 'user', text: answer })
      continue
    }
    const before = (start.existing ?? draft)?.text
    if (reply.outcome === 'draft') {
      draft = reply
      turns.push({ kind: 'summary', text: reply.summary })
    } else {
      const error = 'error' in reply ? reply.error : [NONE_PASSED, ...reply.problems.map(draftProblemText)].join('\n  ')
      if (!draft) return { usage, error }
      say(error)
      turns.length = turns.findLastIndex(({ kind }) => kind === 'summary') + 1
    }
    const wish = ask ? await review(draft, before, ask) : false
    if (typeof wish === 'boolean') return { usage, draft, saves: wish }
    turns.push({ kind: 'user', text: wish })
  }
}

/** Ctrl-C, and at a terminal Ctrl-D, end the conversation. */
async function untilCancelled(session: Session, start: Composing): Promise<Ending & { wasAsked?: boolean }> {
  const over = new AbortController()
  const cancel = (): void => over.abort()
  const opened = canAsk() ? openTerminal(over.signal) : undefined
  opened?.terminal.on('SIGINT', cancel).on('close', cancel)
  process.once('SIGINT', cancel)
  try {
    return { ...(await converse(session, start, over.signal, opened?.question)), wasAsked: opened !== undefined }
  } catch (error) {
    if (!over.signal.aborted) throw error
    return { usage: NO_USAGE, error: 'Cancelled. Nothing was saved.' }
  } finally {
    process.off('SIGINT', cancel)
    opened?.terminal.close()
  }
}

async function saveDraft(
  session: Session,
  draft: ComposedDraft,
  existing: Composing['existing'],
  isSeen: boolean,
): Promise<string> {
  const { workspace, service } = session
  const name = existing?.name ?? freeName(service.workflows, workspace, draft.name)
  const triggersOn = (): Set<string> =>
    new Set(service.triggers.list(workspace).flatMap((trigger) => (trigger.enabled ? trigger.name : [])))
  const wereOn = triggersOn()
  if (await service.workflows.save(workspace, name, { text: draft.text, base: existing?.text ?? '' }, { isSeen })) {
    if (!session.wantsJson) print(draft.text)
    throw new Refusal(`${name} has changed in the meantime, so the draft was not saved.`)
  }
  for (const trigger of wereOn.difference(triggersOn()))
    say(`The worker ${trigger} is switched off. Look the change over, and then: stepwell worker on ${trigger}`)
  return name
}

async function compose(session: Session, request: string, { save, name, change }: Options): Promise<void> {
  const { workspace, wantsJson } = session
  if (name !== undefined && change !== undefined) throw new Refusal('Give --name or --change, but not both.')
  if (name !== undefined && freeName(session.service.workflows, workspace, name) !== name)
    throw new Refusal(`The name ${name} is in use. Choose another, or change that workflow with --change.`)
  const existing = change === undefined ? undefined : existingWorkflow(session, change)

  const ending = await untilCancelled(session, { workspace, turns: [{ kind: 'user', text: request }], name, existing })
  if ('error' in ending) {
    if (wantsJson) printJson({ error: ending.error })
    say(ending.error)
    session.exitCode = EXIT.failed
    return
  }
  const { draft, usage, wasAsked = false } = ending
  if (!wasAsked) sayAbout(draft)
  const saved = (wasAsked ? ending.saves : save) ? await saveDraft(session, draft, existing, wasAsked) : undefined
  const file = saved === undefined ? null : workflowFile(workspace, saved)
  const { text, summary, schedule, warnings, effects } = draft
  if (wantsJson) printJson({ workflow: saved ?? draft.name, file, text, summary, schedule, warnings, effects, usage })
  else if (!file && !(wasAsked && process.stdout.isTTY)) print(text)
  say(file ? `Saved ${path.relative('', file)}.` : `Nothing was saved.${wasAsked ? '' : ' Add --save to save it.'}`)
}

export function addComposeCommand(program: Command, session: Session): void {
  program
    .command('compose')
    .description('draft a workflow from a description')
    .argument('<request...>', 'what it should do')
    .option('--name <name>', 'the new workflow’s name (default: the composer chooses)')
    .option('--change <workflow>', 'change this workflow instead of drafting a new one')
    .option('--save', 'with no terminal to ask at, save the draft instead of printing it')
    .action((words: string[], options: Options) => compose(session, words.join(' '), options))
}
