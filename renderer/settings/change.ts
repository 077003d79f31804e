import type { InputOf, SettingsState } from '#shared/api.ts'
import { announce, call } from '../core/api.ts'

export type ReadSettings = Extract<SettingsState, { problem: null }>

/** Changes one key of settings.yaml. With no value it is taken out. */
export async function changeSetting(path: string[], value?: InputOf<'settings.set'>['value']): Promise<void> {
  await call('settings.set', { path, value })
  announce({ topic: 'settings' })
}

export function isPort(text: string): boolean {
  return /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65_535
}
