import type { ProviderType } from '#shared/providers.ts'
import { anthropic } from './anthropic.ts'
import type { Provider } from './define.ts'
import { google } from './google.ts'
import { openai } from './openai.ts'
import { openaiCompatible } from './openai-compatible.ts'

export const providers: Record<ProviderType, Provider> = {
  'openai-compatible': openaiCompatible,
  anthropic,
  openai,
  google,
}
