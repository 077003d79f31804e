import { isReply } from '#shared/content.ts'
import { Refusal } from '#shared/errors.ts'
import { fileFormats, knownFormat } from '#shared/file-formats.ts'
import { fileOf, filesIn } from '#shared/files/record.ts'
import type { StepContext } from '#shared/run/context.ts'
import { READINGS } from '#shared/steps/reading.ts'
import type { SettingsOf } from '#shared/steps/registry.ts'
import { isObject, jsonOf, type Value } from '#shared/value.ts'
import { counted, excerpt, oneOf } from '#shared/wording.ts'
import type { Document } from '../connectors/documents/define.ts'
import { namesFile } from '../workspace/paths.ts'
import type { Executor } from './executor.ts'

export const parse: Executor<'parse'> = async (context, settings) => {
  if (!isReply(context.input.data)) refuseReference(context, settings)
  return readNoting(context, await documentIn(context, context.input, settings))
}

/** An address or a path would be read as a very short document. */
function refuseReference({ input, workspace }: StepContext, { url }: SettingsOf<'parse'>): void {
  const text = input.text.trim()
  const address = text === '' ? url : /^https?:\/\/[^\s<]+$/.exec(text)?.[0]
  if (address)
    throw new Refusal(`Parse does not fetch ${excerpt(address, 200)}. Put Call an API before it, with that address.`)
  if (namesFile(workspace, text))
    throw new Refusal(
      `The input is the path ${text}, and not what that file holds. Use Read a file, which takes the same settings.`,
    )
}

/** Reads a document, and puts what its reader has to say in the receipt. */
export async function readNoting(context: StepContext, document: Document): Promise<Value> {
  const { readDocument } = await import('../connectors/documents/read-document.ts')
  const { text, data, notes = [] } = await readDocument(document, context.signal, context.files)
  for (const [index, { kind, message }] of notes.entries()) context.note(`warning:${index}`, kind, message)
  return { text, data }
}

export function replyType({ data }: Value): string {
  return (isReply(data) && isObject(data.headers) && String(data.headers['content-type'] ?? '')) || ''
}

/** The file that a value is, or else its text. */
export async function documentIn(context: StepContext, value: Value, settings: SettingsOf<'parse'>): Promise<Document> {
  const record = fileOf(value)
  if (record) {
    const { path: file, name, type } = await context.files.open(record)
    return { ...settings, file, name, type }
  }
  const inside = filesIn(value.data).filter(context.files.has)
  if (inside.length > 0)
    throw new Refusal(
      `The step reads one text or one file, but its input has ${counted(inside.length, 'file')} inside it. Pick one with "input", or repeat the step for each.`,
    )
  const type = replyType(value)
  const document = { ...settings, text: value.text, name: type ? 'The reply' : 'The input', type }
  if (settings.as || settings.each || settings.select?.length) return document
  const format = knownFormat('', type)
  if (format && fileFormats[format].isText) return document
  if (settings.fields?.length) return { ...document, as: 'csv' }
  if (jsonOf(value.text) !== null) return { ...document, as: 'json' }
  throw new Refusal(
    `${document.name} is a text, and nothing says what kind. Set "as" to ${oneOf(READINGS.map((one) => one.value).filter((as) => as !== 'pages'))}.`,
  )
}
