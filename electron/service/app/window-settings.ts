import { Refusal } from '#shared/errors.ts'
import { isHosted, isOwnAddress, isProviderType } from '#shared/providers.ts'
import { isObject, isSame, type Json, own } from '#shared/value.ts'
import { providerType } from '../../agents/models.ts'
import { readSettings, writeSetting } from '../../workspace/settings.ts'

/** Whether a change could send a hosted provider's key to another company. Settings offers no such change. */
function redirectsKey([key, provider, inner]: string[], value: Json | undefined): boolean {
  if (key !== 'providers' || inner === 'prices' || (value === undefined && inner === undefined)) return false
  if (provider === undefined || inner === 'type') return true
  // An empty entry leaves a hosted provider at its own address.
  if (inner === undefined && isHosted(provider) && isSame(value ?? null, {})) return false
  const sharesKey = isHosted(provider.toLowerCase())
  if (inner === undefined) return sharesKey || !isObject(value) || !isProviderType(value.type) || isHosted(value.type)
  const settings = readSettings()
  const type = providerType(provider, settings)
  if (isHosted(type)) return inner !== 'base_url' || !isOwnAddress(type, value)
  return sharesKey && own(settings.providers, provider)?.base_url === undefined
}

export function writeFromWindow(path: string[], value: Json | undefined): Promise<void> {
  if (redirectsKey(path, value)) throw new Refusal('A hosted provider’s address can be changed only in settings.yaml.')
  return writeSetting(path, value)
}
