import { LIMITS, megabytes } from '#shared/limits.ts'
import { call } from '../core/api.ts'

/** What is to be imported. `agent` is set where it came from an agent's card. */
export interface Source {
  name: string
  text: string
  agent?: string
}

export async function sourceOfFile(file: File): Promise<Source> {
  const { name, size } = file
  if (size > LIMITS.fileBytes)
    throw new Error(`${name} is larger than the ${megabytes(LIMITS.fileBytes)} that can be imported.`)
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${name} cannot be read. It needs to be a file, and not a folder.`)
  })
  try {
    return { name, text: new TextDecoder('utf-8', { fatal: true }).decode(bytes) }
  } catch {
    throw new Error(`${name} is not UTF-8 text. Open it in a text editor and save it as UTF-8.`)
  }
}

export async function sourceOfAgent(address: string): Promise<Source> {
  const url = address.trim()
  if (url === '') throw new Error('Choose a file, or type an agent’s address.')
  return { name: url, agent: url, text: await call('imports.card', { url }) }
}
