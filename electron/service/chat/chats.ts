import type { CHAT_CALLS } from '#shared/api/chat.ts'
import type { Handlers, InputOf } from '#shared/api.ts'
import { draftText, splitSlash } from '#shared/chat.ts'
import { Refusal } from '#shared/errors.ts'
import { withFileNames } from '#shared/files/record.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { Json } from '#shared/value.ts'
import { excerpt, suggestion } from '#shared/wording.ts'
import { guardsInput } from '../../agents/guardrails.ts'
import { redactData, redactText } from '../../agents/redaction.ts'
import { newId } from '../../engine/execution/ids.ts'
import { withInputRedacted } from '../../engine/execution/redacting.ts'
import type { Engine } from '../../engine/local/engine.ts'
import { ChatRows } from '../../store/chats.ts'
import type { Store } from '../../store/store.ts'
import { listChatCommands, promptWith } from '../../workspace/chat-commands.ts'
import { workflowNames } from '../../workspace/workflow-files.ts'
import type { Runs } from '../runs/runs.ts'
import { prepareRun } from '../runs/starting.ts'
import { prepareAgentTurn } from './agent-turn.ts'
import { slashCommands } from './commands.ts'
import { historyOf } from './history.ts'
import { transcriptOf } from './transcript.ts'

export type Chats = Handlers<keyof typeof CHAT_CALLS>

const LONGEST_TITLE = 80

/** A draft is stored before any guardrail has seen it. */
function guarded<T extends Json>(workspace: string, value: T): T {
  return guardsInput(workspace) ? redactData(value) : value
}

/** Conversations. Each message starts a run, so approvals, Stop, cost and recovery are the engine's own. */
export function openChats(store: Store, engine: Engine, runs: Runs): Chats {
  const rows = new ChatRows(store.database)

  function prepare({ workspace, chat, text, inputs }: InputOf<'chats.send'>): Promise<RunStart> {
    const toAgent = (message: string): Promise<RunStart> =>
      prepareAgentTurn(
        workspace,
        message,
        historyOf(chat === null ? [] : rows.turns(chat), (run) => runs.read(run).run),
      )
    const slash = splitSlash(text)
    if (!slash) return toAgent(text)

    const { name, input } = slash
    const [workflows, commands] = [workflowNames(workspace), listChatCommands(workspace)]
    if (workflows.includes(name)) return prepareRun({ workspace, name, origin: 'chat', input, inputs }, store.runs)
    const command = commands.find((known) => known.name === name)
    if (!command) {
      const names = [...workflows, ...commands.map((known) => known.name)]
      throw new Refusal(`There is no workflow or command "${excerpt(name)}".${suggestion(name, names)}`)
    }
    if (command.problem) throw new Refusal(command.problem)
    const prompt = promptWith(command, input)
    if (prompt.trim() === '') throw new Refusal(`Write the input of /${name} after its name.`)
    return toAgent(prompt)
  }

  async function send(request: InputOf<'chats.send'>): Promise<{ chat: string; run: string }> {
    const { workspace } = request
    const [chat, typed] = [request.chat ?? newId(), request.text.trim()]
    if (typed === '') throw new Refusal('Write a message first.')
    const start = withInputRedacted(await prepare({ ...request, text: typed }))
    const { text, inputs } = start.redacted
      ? { text: redactText(typed), inputs: redactData(request.inputs) }
      : { text: typed, inputs: request.inputs }
    // Together, so that after a kill the message is either in the conversation or still in the box.
    engine.start(start, (create) =>
      store.database.write(() => {
        if (request.chat !== null && !rows.has(workspace, chat))
          throw new Refusal('This conversation has been deleted.')
        // What was attached or made earlier in a conversation can still be talked about.
        for (const { run } of rows.turns(chat).slice(-1)) store.files.share(`run ${run}`, `run ${start.run}`)
        rows.addTurn(workspace, chat, excerpt(withFileNames(text), LONGEST_TITLE), { run: start.run, text, inputs })
        if (draftText(rows.draft(workspace, request.chat)) === guarded(workspace, request.text))
          rows.keepDraft(workspace, request.chat, { text: '', entries: {} })
        return create()
      }),
    )
    return { chat, run: start.run }
  }

  return {
    'chats.list': ({ workspace }) => rows.list(workspace),
    'chats.latest': ({ workspace }) => rows.latest(workspace),
    'chats.ofRun': ({ run }) => rows.ofRun(run),
    'chats.turns': ({ chat }) => rows.turns(chat),
    'chats.transcript': ({ run }) => transcriptOf(runs.read(run), engine.streamsOf(runs.row(run).key)),
    'chats.commands': ({ workspace }) => slashCommands(workspace),
    'chats.send': send,
    'chats.rename'({ chat, title }) {
      if (title.trim() === '') throw new Refusal('Give it a name.')
      rows.rename(chat, excerpt(title.trim(), LONGEST_TITLE))
    },
    'chats.delete'({ chat }) {
      for (const { run } of rows.turns(chat)) runs.stop(run)
      rows.delete(chat)
    },
    'chats.draft': ({ workspace, chat }) => rows.draft(workspace, chat),
    'chats.keepDraft': ({ workspace, chat, draft }) => rows.keepDraft(workspace, chat, guarded(workspace, draft)),
  }
}
