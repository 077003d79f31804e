import { z } from 'zod'
import type { ApiResult } from '../../connectors/http/api-call.ts'
import { apiCall } from '../api-call.ts'
import { defineTool, offset, pageOf } from './define.ts'

export const webFetchTool = defineTool(
  'web_fetch',
  'Fetches a web address and gives its text.',
  { url: z.string(), offset },
  async (context, input) => {
    const { text, data } = (await apiCall(context, { url: input.url, pages: { type: 'first' } })) as ApiResult
    const isPage = /html/i.test((data.headers as Record<string, string>)['content-type'] ?? '')
    return pageOf(isPage ? (await import('./page-text.ts')).pageText(text) : text, input.offset)
  },
)
