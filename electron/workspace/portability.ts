const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i

/**
 * Why Windows would take a path inside a workspace for something else than the file that permission rules see, or
 * undefined if it would not.
 */
export function windowsFault(target: string): string | undefined {
  for (const name of target.split('/')) {
    if (name.includes(':')) return 'on Windows a name cannot have a colon'
    if (/[. ]$/.test(name)) return 'on Windows a name cannot end in a dot or a space'
    if (DEVICE.test(name)) return `on Windows ${name} is a device`
  }
  return undefined
}
