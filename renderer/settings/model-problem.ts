import { HOSTED_PROVIDERS } from '#shared/providers.ts'
import { MODEL_HELP, splitModel } from '#shared/settings.ts'
import { suggestion } from '#shared/wording.ts'
import type { ReadSettings } from './change.ts'

/** What is wrong with a model as it was typed, if anything is. */
export function modelProblem({ providers }: ReadSettings['settings'], model: string): string | undefined {
  const { provider } = splitModel(model) ?? {}
  if (provider === undefined) return `This ${MODEL_HELP}`
  const known = [...new Set([...Object.keys(providers), ...HOSTED_PROVIDERS.map(({ type }) => type)])]
  return known.includes(provider) ? undefined : `There is no provider "${provider}".${suggestion(provider, known)}`
}
