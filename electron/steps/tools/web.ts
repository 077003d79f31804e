import { z } from 'zod'
import { formatOf } from '#shared/file-formats.ts'
import { fileOf } from '#shared/files/record.ts'
import type { ApiResult } from '../../connectors/http/api-call.ts'
import { apiCall } from '../api-call.ts'
import { documentIn, readNoting, replyType } from '../parse.ts'
import { defineTool, offset, pageOf } from './define.ts'

export const webFetchTool = defineTool(
  'web_fetch',
  'Fetches a web address and gives its text: a page as Markdown, and a PDF or a Word document too.',
  { url: z.string(), offset },
  async (context, input) => {
    const reply = (await apiCall(context, { url: input.url, pages: { type: 'first' } })) as ApiResult
    const isPlain = !fileOf(reply) && formatOf('', replyType(reply)) !== 'html'
    const { text } = isPlain ? reply : await readNoting(context, await documentIn(context, reply, {}))
    return pageOf(text, input.offset)
  },
)
