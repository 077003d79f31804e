import { create } from 'zustand'
import { showView } from '../core/navigation.ts'

export type Section = 'Models' | 'Permissions' | 'Web' | 'Mail' | 'HTTP API' | 'Appearance'

/** The section that Settings is to open on. */
export const useWantedSection = create<{ section?: Section }>(() => ({}))

export function showSettings(section: Section): void {
  useWantedSection.setState({ section })
  showView('settings')
}

const MENTIONS: [RegExp, Section][] = [
  [/\bweb\.(enabled|allow_private|deny_domains)\b/, 'Web'],
  [/\bmail (account|server)\b.*\bin Settings\b/, 'Mail'],
  [/\bThe rule \S.* denies it\b|\brules in Settings\b/, 'Permissions'],
  [/\bin Settings\b/, 'Models'],
]

/** Where the setting behind an error is, if there is one. */
export function sectionBehind(error: string): Section | undefined {
  return MENTIONS.find(([mention]) => mention.test(error))?.[1]
}
