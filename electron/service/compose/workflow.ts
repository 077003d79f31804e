import type { Composed, ComposedDraft, ComposeRequest, DraftProblem, Question, Turn } from '#shared/api/compose.ts'
import { draftProblemText } from '#shared/api/compose.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { textOf } from '#shared/flow/canvas/model.ts'
import { isError } from '#shared/flow/check/check.ts'
import { documentOf } from '#shared/flow/edit/document.ts'
import { toName } from '#shared/flow/file/name.ts'
import { enclosed } from '../../agents/enclosed.ts'
import { WorkspaceCheck } from '../workflows/checking.ts'
import type { Workflows } from '../workflows/workflows.ts'
import { checkText, draftProblem, draftText, standIns } from './drafts.ts'
import { formatBrief } from './format-brief.ts'
import { freeName } from './names.ts'
import { readReply, type WrittenDraft } from './reply.ts'
import { composerModel, inRounds, type Watcher } from './rounds.ts'
import { workspaceBrief } from './workspace-brief.ts'

/** In a row, with no draft between them. */
const MOST_QUESTIONS = 5

const TASK = `You write workflows for Stepwell from what its user tells you. Reply in one of two forms, with nothing around it.

To ask, when the answer would change the steps: one short question, with two to four likely answers.
{"question": "Who should approve it?", "answers": ["Me, every time", "Only over 100", "Nobody"]}

To draft: one line of JSON, and then the whole file in a fence.
{"name": "file-order", "summary": "Reads the order, and asks you before filing a large one.", "schedule": null}
\`\`\`yaml
description: Files an order, and asks first if it is large
inputs:
  - {name: order, description: The order's number}
nodes:
  - id: read
    type: read_file
    title: Read the order
    path: "orders/{{ inputs.order }}.json"
  - id: ask
    type: human_task
    title: Approve it
    instructions: File this order?
  - id: file
    type: save_file
    title: File it
    path: "filed/{{ inputs.order }}.json"
edges:
  - {from: read, to: ask, when: output.data.total > 100}
  - {from: read, to: file, default: true}
  - {from: ask, to: file, when: 'output.data.action == "approve"', carries: shown}
\`\`\`

- Use the fewest steps that do the job, each with a short title, and a model only where judgement or writing is needed. Ids have no hyphens.
- A link from a human_task brings the answer. To save or send what was approved, give that link carries: shown.
- Never make up a path, an address, a recipient or an amount. A value that the user left open is an entry of "inputs".
- Never write a key or a password. Name a secret, even one that is not set yet. Copy a word such as __hidden_0__ as it is.
- A workflow has no schedule or trigger, and a timer step is none. If the user says when it should run, put their words in "schedule", such as "every weekday at 9:00", and draft what one run does.
- Write no "mode", "position" or "notes". The user sets those.
- In a change, keep every id and whatever the user did not ask about as it is. "summary" then says what changed.
- Write questions, titles and the summary in the user's language.`

const SPEAKERS: Record<Turn['kind'], string> = { user: 'user', question: 'you_asked', summary: 'you_drafted' }

/** For a model that leaves "schedule" out. */
const RECURRENCE =
  /\b(?:every (?:other |\d+ )?(?:minute|hour|morning|evening|night|weekend|week|month|(?:week|mon|tues|wednes|thurs|fri|satur|sun)?day)s?|(?:on|each) (?:weekend|(?:week|mon|tues|wednes|thurs|fri|satur|sun)day)s?(?<=s|each \w+)|(?:daily|nightly)(?= at \d))\b(?!['’])(?: (?:morning|evening))?(?: at \d+(?:[:.]\d\d)?(?: ?[ap]m)?)?/gi

const REPLACED: DraftProblem = {
  step: null,
  message: 'The YAML did not parse, so this replaces all of it. Comments and positions may be gone.',
}

export interface Composing extends ComposeRequest {
  /** False where nobody is there to answer. */
  mayAsk?: boolean
}

function canAsk({ turns, mayAsk = true }: Composing): boolean {
  const sinceDraft = turns.slice(turns.findLastIndex(({ kind }) => kind === 'summary') + 1)
  return mayAsk && sinceDraft.filter(({ kind }) => kind === 'question').length < MOST_QUESTIONS
}

async function requestText(composing: Composing, check: WorkspaceCheck): Promise<string> {
  const { turns, existing, draft } = composing
  const current = draft ?? existing
  const errors = current ? (await checkText(check, current.name, current.text)).problems.filter(isError) : []
  return [
    ...turns.map(({ kind, text }) => enclosed(SPEAKERS[kind], text)),
    current && `Change this workflow, ${current.name}:\n${enclosed('workflow', current.text)}`,
    errors.length > 0 && `Mend its problems too:\n${errors.map(draftProblem).map(draftProblemText).join('\n')}`,
    canAsk(composing) ? 'Ask or draft.' : 'Draft now, and ask nothing. What is still open becomes inputs.',
  ]
    .filter(Boolean)
    .join('\n\n')
}

async function judgeDraft(
  written: WrittenDraft,
  { workspace, turns, existing, draft, name: chosen, mode }: Composing,
  check: WorkspaceCheck,
  workflows: Workflows,
): Promise<ComposedDraft | DraftProblem[]> {
  let text: string
  try {
    text = draftText(written.text, (existing ?? draft)?.text, mode)
  } catch (error) {
    return [{ step: null, message: messageOf(error) }]
  }
  const { title, description } = documentOf(text)?.data ?? {}
  const opening = textOf(title ?? description)
    .split(/\s+/, 4)
    .join(' ')
  const wanted = [chosen, written.name, draft?.name, opening].map((words) => toName(words ?? '')).find(Boolean)
  const name = existing?.name ?? freeName(workflows, workspace, wanted ?? 'workflow')

  const said = turns.flatMap(({ kind, text }) => (kind === 'user' ? text : [])).join('\n')
  const { workflow, problems, effects } = await checkText(check, name, text)
  const errors = [
    ...problems.filter(isError).map(draftProblem),
    ...(workflow ? standIns(workflow, `${said}\n${existing?.text ?? ''}`) : []),
  ]
  if (errors.length > 0) return errors
  return {
    name,
    text,
    summary: written.summary ?? workflow?.description ?? 'Here is a draft.',
    schedule:
      written.schedule ??
      said
        .match(RECURRENCE)
        ?.at(-1)
        ?.replace(/^./, (first) => first.toLowerCase()) ??
      null,
    warnings: [...(existing && !documentOf(existing.text) ? [REPLACED] : []), ...problems.map(draftProblem)],
    effects,
  }
}

/** One turn of the composer: a question, a draft that passes the check, or word that none did. It writes no file. */
export async function composeWorkflow(workflows: Workflows, composing: Composing, watcher: Watcher): Promise<Composed> {
  const { workspace, turns, existing } = composing
  if (!turns.at(-1)?.text.trim()) throw new Refusal('Say what the workflow should do.')
  const model = composerModel()
  const check = new WorkspaceCheck(workspace)
  const wish = turns.map(({ text }) => text).join('\n')
  const system = [TASK, formatBrief(), await workspaceBrief(workspace, check, wish, existing?.name)].join('\n\n')

  type Outcome = ({ outcome: 'question' } & Question) | ({ outcome: 'draft' } & ComposedDraft)
  return inRounds<Outcome>({ model, system, request: await requestText(composing, check) }, watcher, async (text) => {
    const reply = readReply(text)
    if (!reply) return [{ step: null, message: 'The reply holds no question, and no workflow with "nodes".' }]
    if ('question' in reply) {
      const message = 'No question can be asked now. A value that is still open has to be an input.'
      return canAsk(composing) ? { outcome: 'question', ...reply } : [{ step: null, message }]
    }
    const verdict = await judgeDraft(reply, composing, check, workflows)
    return Array.isArray(verdict) ? verdict : { outcome: 'draft', ...verdict }
  })
}
