import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client'
import type { RunFiles } from '#shared/files/access.ts'
import type { FileRecord } from '#shared/files/record.ts'
import { isObject, type Json, type JsonObject, jsonOf, toText, type Value } from '#shared/value.ts'

type Part = { text: string } | { link: JsonObject & { uri: string } } | { file: FileRecord }

async function partOf(block: ContentBlock, files: Pick<RunFiles, 'write'>): Promise<Part> {
  async function attachment(name: string, base64: string, type: string | undefined): Promise<Part> {
    return { file: await files.write({ name, type, bytes: Buffer.from(base64, 'base64') }) }
  }
  switch (block.type) {
    case 'text':
      return { text: block.text }
    case 'image':
    case 'audio':
      return attachment(block.type, block.data, block.mimeType)
    case 'resource_link': {
      const { uri, name, description = '', mimeType = '' } = block
      return { link: { uri, name, description, type: mimeType } }
    }
    case 'resource': {
      const { resource } = block
      return 'text' in resource
        ? { text: resource.text }
        : attachment(resource.uri.replace(/[?#].*/s, ''), resource.blob, resource.mimeType)
    }
  }
}

function lineOf(part: Part): string {
  if ('file' in part) return toText(part.file)
  return 'link' in part ? part.link.uri : part.text
}

/** Each part has its line in the text. What a line cannot hold is in the data, under `files` and `links`. */
export async function resultValue(
  { content, structuredContent }: CallToolResult,
  store: Pick<RunFiles, 'write'>,
): Promise<Value> {
  const parts: Part[] = []
  for (const block of content) parts.push(await partOf(block, store))
  const text = parts.map(lineOf).join('\n')
  const written = parts.flatMap((part) => ('text' in part ? part.text : [])).join('\n')
  const data = (structuredContent as Json | undefined) ?? jsonOf(written)
  const files = parts.flatMap((part) => ('file' in part ? part.file : []))
  const links = parts.flatMap((part) => ('link' in part ? part.link : []))
  const beside: JsonObject = { ...(files.length > 0 && { files }), ...(links.length > 0 && { links }) }
  if (Object.keys(beside).length === 0) return { text: text || (data === null ? '' : JSON.stringify(data)), data }
  if (data === null) return { text, data: beside }
  const fits = isObject(data) && !Object.keys(beside).some((key) => key in data)
  return { text, data: fits ? { ...data, ...beside } : { result: data, ...beside } }
}

/** An agent reads only text, so the data follows it, unless it says the same. */
export function resultText({ text, data }: Value): string {
  const json = JSON.stringify(data)
  return data === null || JSON.stringify(jsonOf(text)) === json ? text : `${text}\n${json}`
}
