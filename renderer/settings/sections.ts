import { create } from 'zustand'
import type { ErrorCode } from '#shared/errors.ts'
import { showView } from '../core/navigation.ts'

export type Section = 'Models' | 'Permissions' | 'Web' | 'Mail' | 'HTTP API' | 'Appearance'

/** The section that Settings is to open on. */
export const useWantedSection = create<{ section?: Section }>(() => ({}))

export function showSettings(section: Section): void {
  useWantedSection.setState({ section })
  showView('settings')
}

/** Where the setting behind an error is, if there is one. */
export const SECTION_BEHIND: Partial<Record<ErrorCode, Section>> = {
  model_not_set: 'Models',
  provider_not_set: 'Models',
  provider_unreachable: 'Models',
  key_refused: 'Models',
  model_not_found: 'Models',
  permission_refused: 'Permissions',
  web_refused: 'Web',
  mail_account_unusable: 'Mail',
}
