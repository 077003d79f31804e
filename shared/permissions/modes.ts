/** Strictest first. */
export const MODES = ['dont-ask', 'ask', 'accept-edits', 'auto', 'bypass'] as const
export type Mode = (typeof MODES)[number]

/** What other agent tools call them, in lower case. */
export const MODE_SYNONYMS: Record<string, Mode> = {
  default: 'ask',
  acceptedits: 'accept-edits',
  dontask: 'dont-ask',
  bypasspermissions: 'bypass',
}

/** In the order in which they are offered. */
export const MODE_CHOICES: readonly { value: Mode; label: string; help: string }[] = [
  {
    value: 'auto',
    label: 'Auto',
    help: 'A model reviews what no rule allows, and you are asked if it says no. It never allows a script or an MCP server.',
  },
  { value: 'accept-edits', label: 'Accept edits', help: 'Writes files in the workspace, and asks about the rest.' },
  { value: 'ask', label: 'Ask', help: 'Asks before each thing that no rule allows.' },
  { value: 'dont-ask', label: 'Don’t ask', help: 'Refuses whatever no rule allows. For runs that nobody watches.' },
  { value: 'bypass', label: 'Bypass', help: 'Does everything that no rule denies or asks about.' },
]

export function strictest(...modes: Mode[]): Mode {
  return MODES.find((mode) => modes.includes(mode)) ?? 'auto'
}

/** The mode that a workflow gets in a workspace, and why. */
export function limitMode(wanted: Mode, limit: Mode): { mode: Mode; reason: string } {
  const mode = strictest(wanted, limit)
  const reason =
    mode === wanted
      ? 'It is the workflow’s own mode.'
      : `The workflow asks for ${wanted}, but this workspace is limited to ${limit}.`
  return { mode, reason }
}
