import type { ProviderType } from '#shared/providers.ts'
import { anthropic } from './anthropic.ts'
import { azure } from './azure.ts'
import { deepseek } from './deepseek.ts'
import type { Provider } from './define.ts'
import { google } from './google.ts'
import { groq } from './groq.ts'
import { mistral } from './mistral.ts'
import { ollama } from './ollama.ts'
import { openai } from './openai.ts'
import { openaiCompatible } from './openai-compatible.ts'
import { openrouter } from './openrouter.ts'
import { xai } from './xai.ts'

export const providers: Record<ProviderType, Provider> = {
  ollama,
  'openai-compatible': openaiCompatible,
  anthropic,
  openai,
  google,
  openrouter,
  groq,
  xai,
  mistral,
  deepseek,
  azure,
}
