import { type DraftProblem, draftProblemText, type Failure, MOST_ROUNDS, type Progress } from '#shared/api/compose.ts'
import { addUsage, NO_USAGE, type Usage } from '#shared/run/usage.ts'
import { replaceSecrets } from '#shared/secret-looks.ts'
import { Conversation, type ModelContext } from '../../agents/conversation.ts'
import { findModel } from '../../agents/models.ts'
import { readSettings } from '../../workspace/settings.ts'
import { withoutThinking } from './reply.ts'

const MOST_TOLD = 20

export interface Watcher {
  signal: AbortSignal
  onProgress(progress: Progress): void
  /** Hears of each call, even where the request then fails or is cancelled. Null is an unknown price. */
  onCost(dollars: number | null): void
}

/** Keeps a key that was typed into a file or a description from the model, and puts it back into the replies. */
class Veil {
  readonly #hidden: string[] = []

  cover(text: string): string {
    return replaceSecrets(text, (secret) => {
      if (secret.includes('__hidden_')) return secret
      if (!this.#hidden.includes(secret)) this.#hidden.push(secret)
      return `__hidden_${this.#hidden.indexOf(secret)}__`
    })
  }

  uncover(text: string): string {
    return text.replace(/__hidden_(\d+)__/g, (mark, index) => this.#hidden[Number(index)] ?? mark)
  }
}

/** Refuses at once where there is no model, before any work is done for one. */
export function composerModel(): string {
  const settings = readSettings()
  return findModel(settings.helper_model ?? settings.model, settings).reference
}

/** Asks the model, and gives it back the problems of each reply, until `judge` finds none or the rounds are used up. */
export async function inRounds<T extends object>(
  prompt: { model: string; system: string; request: string },
  { signal, onProgress, onCost }: Watcher,
  judge: (reply: string) => Promise<T | DraftProblem[]>,
): Promise<(T | Failure) & { usage: Usage }> {
  let usage = NO_USAGE
  const context: ModelContext = {
    signal,
    settings: readSettings,
    hasRetry: false,
    hasCostLimit: false,
    stream() {},
    clearStream() {},
    async recordModelCall(_, work) {
      let spent = NO_USAGE
      try {
        const call = await work(async (cutOff) => {
          spent = cutOff.usage
        })
        spent = call.usage
        return call.value
      } finally {
        usage = addUsage(usage, spent)
        onCost(spent.cost_usd)
      }
    },
  }
  const veil = new Veil()
  const conversation = new Conversation(context, {
    name: 'compose',
    model: prompt.model,
    system: veil.cover(prompt.system),
  })

  let problems: DraftProblem[] = []
  for (let round = 1; round <= MOST_ROUNDS; round += 1) {
    signal.throwIfAborted()
    onProgress({ round, problems: problems.length })
    const listed = problems.slice(0, MOST_TOLD).map((problem) => `- ${draftProblemText(problem)}`)
    const again = ['The check refused that. Mend these, and reply in full again, in the same form.', ...listed]
    const content = veil.cover(round === 1 ? prompt.request : again.join('\n'))
    const { text } = await conversation.send({ role: 'user', content }, `Draft ${round}`)
    const verdict = await judge(veil.uncover(withoutThinking(text)))
    if (!Array.isArray(verdict)) return { ...verdict, usage }
    problems = verdict
  }
  return { outcome: 'failed', problems: problems.slice(0, MOST_TOLD), usage }
}
