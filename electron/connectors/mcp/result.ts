import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client'
import { isObject, type Json, type JsonObject, jsonOf, type Value } from '#shared/value.ts'
import { counted } from '#shared/wording.ts'

type Attachment = { name: string; type: string; size: number; base64: string }
type Part = { text: string } | { link: JsonObject & { uri: string } } | { file: Attachment }

function attachment(name: string, base64: string, type = 'application/octet-stream'): Part {
  return { file: { name, type, size: Buffer.byteLength(base64, 'base64'), base64 } }
}

function partOf(block: ContentBlock): Part {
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
      return 'text' in resource ? { text: resource.text } : attachment(resource.uri, resource.blob, resource.mimeType)
    }
  }
}

function lineOf(part: Part): string {
  if ('file' in part) return `[${part.file.name}: ${part.file.type}, ${counted(part.file.size, 'byte')}]`
  return 'link' in part ? part.link.uri : part.text
}

/** Each part has its line in the text. What a line cannot hold is in the data, under `files` and `links`. */
export function resultValue({ content, structuredContent }: CallToolResult): Value {
  const parts = content.map(partOf)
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
  const json = JSON.stringify(data, (key, item: Json) => (key === 'base64' ? undefined : item))
  return data === null || JSON.stringify(jsonOf(text)) === JSON.stringify(data) ? text : `${text}\n${json}`
}
