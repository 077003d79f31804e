import { UNKNOWN_TYPE } from './record.ts'

/** The type that a sender declared, unless that says nothing, or else the one that the name's extension stands for. */
export async function mediaType(name: string, declared = ''): Promise<string> {
  const type = /^\s*([\w.+-]+\/[\w.+-]+)/.exec(declared)?.[1]?.toLowerCase()
  if (type && !type.endsWith('/octet-stream')) return type
  const { default: mime } = await import('mime')
  return (name.includes('.') && mime.getType(name)) || UNKNOWN_TYPE
}

/** A name that has no extension of its own gets that of the type. */
export async function withExtension(name: string, type: string): Promise<string> {
  if (type === UNKNOWN_TYPE || /\.[a-z]\w{0,9}$|\.7z$/i.test(name)) return name
  const { default: mime } = await import('mime')
  const extension = mime.getExtension(type)
  return extension ? `${name}.${extension}` : name
}
