import { contentOf } from '#shared/content.ts'
import { Refusal } from '#shared/errors.ts'
import { fileOf } from '#shared/files/record.ts'
import type { StepContext } from '#shared/run/context.ts'
import { REPLY_RECORD, type Reply } from '#shared/run/reply.ts'
import { syntaxOfBody } from '#shared/steps/body.ts'
import type { SettingsOf } from '#shared/steps/registry.ts'
import { STATUS_HELP, statusIn } from '#shared/steps/reply.ts'
import { toValue } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { toHeaders } from '../connectors/http/headers.ts'
import type { Executor } from './executor.ts'

const JSON_TYPE = 'application/json'

/** Markup counts only where the step's own text is written in it, since what was put in is escaped only then. */
function typeOfText({ rawSettings }: StepContext, text: string): string {
  const syntax = rawSettings.body === undefined ? undefined : syntaxOfBody({ body: rawSettings.body })
  if (syntax === 'json') return JSON_TYPE
  return `${syntax !== 'xml' ? 'text/plain' : /^\s*<\?xml/.test(text) ? 'text/xml' : 'text/html'}; charset=utf-8`
}

async function bodyOf(context: StepContext, { body, json }: SettingsOf<'reply'>): Promise<[string, Reply['body']]> {
  if (json !== undefined) return [JSON_TYPE, JSON.stringify(json)]
  const value = body === undefined ? context.input : toValue(body)
  const file = fileOf(value)
  if (file && context.files.has(file)) {
    const { path: _, ...record } = await context.files.open(file)
    return [record.type, record]
  }
  const content = contentOf(value)
  return typeof content === 'string' ? [typeOfText(context, content), content] : [JSON_TYPE, JSON.stringify(content)]
}

export const reply: Executor<'reply'> = async (context, settings) => {
  const { status: written = '200', headers = [] } = settings
  const status = statusIn(written)
  if (!status) throw new Refusal(`"status" ${STATUS_HELP} It is "${excerpt(written)}".`)
  await context.record(REPLY_RECORD, async (): Promise<Reply> => {
    const [type, body] = await bodyOf(context, settings)
    return { status, headers: { 'content-type': type, ...toHeaders(headers) }, body }
  })
  return context.input
}
