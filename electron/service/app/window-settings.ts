import { Refusal } from '#shared/errors.ts'
import { isHosted, isProviderType } from '#shared/providers.ts'
import { isObject, type Json } from '#shared/value.ts'
import { providerType } from '../../agents/models.ts'
import { readSettings, writeSetting } from '../../workspace/settings.ts'

/** Whether a change could send a hosted provider's key to another address. Settings offers no such change. */
function redirectsKey([key, provider, inner]: string[], value: Json | undefined): boolean {
  if (key !== 'providers' || (value === undefined && inner === undefined)) return false
  if (provider === undefined || isHosted(provider.toLowerCase())) return true
  if (inner === undefined) return !isObject(value) || !isProviderType(value.type) || isHosted(value.type)
  return inner === 'type' || isHosted(providerType(provider, readSettings()))
}

export function writeFromWindow(path: string[], value: Json | undefined): Promise<void> {
  if (redirectsKey(path, value)) throw new Refusal('A hosted provider’s address can be changed only in settings.yaml.')
  return writeSetting(path, value)
}
