import { formatSpent, type Usage } from '#shared/run/usage.ts'

/** For a card or a narrow column, where `at least $0.05` is `$0.05+`, and `about $0.05` is `~$0.05`. */
export function costText({ usage }: { usage: Usage }, ifUnknown = 'cost unknown'): string {
  return formatSpent(usage, { about: '~', atLeast: (cost) => `${cost}+`, unknown: ifUnknown })
}
