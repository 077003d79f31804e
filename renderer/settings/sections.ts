import { create } from 'zustand'
import type { ErrorCode } from '#shared/errors.ts'
import { showView } from '../core/navigation.ts'

export type Section =
  'Models' | 'Prices' | 'Budget' | 'Permissions' | 'Web' | 'Mail' | 'Scans' | 'HTTP API' | 'Appearance'

/** The section that Settings is to open on, and the models whose prices are wanted. */
export const useWantedSection = create<{ section?: Section; models: string[] }>(() => ({ models: [] }))

export function showSettings(section: Section, models: string[] = []): void {
  useWantedSection.setState({ section, models })
  showView('settings')
}

/** Where the setting behind an error is, if there is one. */
export const SECTION_BEHIND: Partial<Record<ErrorCode, Section>> = {
  model_not_set: 'Models',
  provider_not_set: 'Models',
  provider_unreachable: 'Models',
  key_refused: 'Models',
  model_not_found: 'Models',
  price_unknown: 'Prices',
  permission_refused: 'Permissions',
  web_refused: 'Web',
  mail_account_unusable: 'Mail',
  scan_unreadable: 'Scans',
}
