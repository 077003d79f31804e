import { useState } from 'react'
import type { InputOf } from '#shared/api.ts'
import { announce, call } from '../core/api.ts'

export const NO_KEYCHAIN =
  'No system keychain took it, and it is never written to a file. It can be held in memory until you quit.'

/** For a dialog that stores a secret. Once the keychain has refused, the next try holds it in memory. */
export function useSaveSecret(usualAction: string): {
  action: string
  saveSecret(secret: Omit<InputOf<'secrets.set'>, 'inMemory'>): Promise<void>
} {
  const [inMemory, setInMemory] = useState(false)
  return {
    action: inMemory ? 'Hold it until I quit' : usualAction,
    async saveSecret(secret) {
      if (await call('secrets.set', { ...secret, inMemory })) return announce({ topic: 'workflows' })
      setInMemory(true)
      throw new Error(NO_KEYCHAIN)
    },
  }
}
