import { HOSTED_PROVIDERS } from '#shared/providers.ts'
import type { ListedModel } from './providers/model-lists.ts'

// Which of a provider's models to begin with. Models come and go within months, so this names none of them.

/** Many lists say nothing of a model but its name. */
const OTHER_JOB =
  /embed|rerank|moderat|guard|whisper|transcri|translate|tts|speech|audio|voice|realtime|image|imagine|dall-e|video|ocr|robotic|computer-use|search|\b(live|omni|multi-agent)\b|^ft:/i
const FOR_CODE = /code|build/i
const ON_TRIAL = /preview|\b(exp|experimental|alpha|beta|free|batch|labs)\b/i
const DEAR_NAME = /\b(pro|opus|max|ultra)\b/i
const SMALL_NAME = /\b(nano|lite|tiny|\d(\.\d)?b)\b/i

/** Dollars for a million tokens of reply. */
const DEAR = 15
const YEAR_MS = 365 * 86_400_000

function versionOf(name: string): number {
  return Number(/(?<![\d.])\d{1,2}(\.\d+)?(?![\dbx])/.exec(name)?.[0] ?? 0)
}

/** The best first: the newest finished model for general work, which is neither dear nor the smallest. */
export function ranked(models: readonly ListedModel[]): string[] {
  const fit = models.filter(({ name, isUnfit }) => !isUnfit && !OTHER_JOB.test(name))
  const newest = Math.max(0, ...fit.map(({ released = 0 }) => released))
  const marksAgainst = ({ name, released = newest, price, isSecondRate = false }: ListedModel): number[] =>
    [
      isSecondRate,
      price ? price > DEAR : DEAR_NAME.test(name),
      ON_TRIAL.test(name) || FOR_CODE.test(name),
      released < newest - YEAR_MS,
      // A gateway lists hundreds, and its newest may be anybody's.
      !HOSTED_PROVIDERS.some(({ modelNames }) => modelNames?.test(name.replace(/^.*\//, ''))),
      // With no price, a run's cost is unknown and a cost limit refuses it.
      !price,
      SMALL_NAME.test(name),
      -Math.floor(released / 86_400_000),
      -versionOf(name),
      -(price ?? 0),
      name.length,
    ].map(Number)
  return fit
    .map((model) => ({ name: model.name, marks: marksAgainst(model) }))
    .sort((a, b) => a.marks.map((mark, at) => mark - (b.marks[at] ?? 0)).find(Boolean) ?? a.name.localeCompare(b.name))
    .map(({ name }) => name)
}
