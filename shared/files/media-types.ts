import { UNKNOWN_TYPE } from './record.ts'

/** The type that a sender declared, unless that says nothing, or else the one that the name's extension stands for. */
export async function mediaType(name: string, declared = ''): Promise<string> {
  const type = /^\s*([\w.+-]+\/[\w.+-]+)/.exec(declared)?.[1]?.toLowerCase()
  if (type && !type.endsWith('/octet-stream')) return type
  const { default: mime } = await import('mime')
  return (name.includes('.') && mime.getType(name)) || UNKNOWN_TYPE
}

/** For a file that came with a type, and a name that has no extension or that of a web server's program. */
export async function withExtension(name: string, declared: string | undefined): Promise<string> {
  const { default: mime } = await import('mime')
  const type = await mediaType(name, declared)
  const extension = type === UNKNOWN_TYPE || type === (await mediaType(name)) ? null : mime.getExtension(type)
  return extension ? `${name}.${extension}` : name
}
