const LOOKS = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|$)/,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /\bsk-[\w-]{20,}/,
  /\b[rs]k_(?:live|test)_\w{16,}/,
  /\b(?:gh[oprsu]_|github_pat_|glpat-|npm_|hf_)[\w-]{20,}/,
  /\bxox[abeprs]-[\w-]{10,}/,
  /\bAIza[\w-]{35}/,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/,
  /(?<=\bBearer )[\w.~+/=-]{20,}/,
  // The password in an address.
  /(?<=:\/\/[^\s:/@]{1,100}:)[^\s/@]{3,200}(?=@)/,
]
const KNOWN = new RegExp(LOOKS.map(({ source }) => source).join('|'), 'g')

/** A value with a digit in it, given to a name such as `api_key`. */
const ASSIGNED =
  /((?:password|passwd|secret|token|(?:api|access|secret)[_-]?key)["']? ?[:=] ?["']?)(?=[^\s"']{0,200}\d)[\w.~+/=!@#$%^&*-]{8,}/gi

/** Only those that have a form of their own, whatever stands before them. */
export function replaceKnownSecrets(text: string, replacement: (secret: string) => string): string {
  return text.replace(KNOWN, replacement)
}

/** Replaces what looks like a key, a token or a password. It knows them only by their form. */
export function replaceSecrets(text: string, replacement: (secret: string) => string): string {
  return replaceKnownSecrets(text, replacement).replace(
    ASSIGNED,
    (found, name: string) => name + replacement(found.slice(name.length)),
  )
}

export function redactSecrets(text: string): string {
  return replaceSecrets(text, () => '[redacted]')
}
