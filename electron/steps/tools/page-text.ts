import { own } from '#shared/value.ts'

const BLOCKS = /^(p|div|br|li|tr|h[1-6]|title|section|article|header|footer|table|ul|ol|pre|blockquote|dt|dd)$/
const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' }

// Each alternative also ends at the end of the text, so a page that never closes one is still read only once.
const MARKUP =
  /<!--[\s\S]*?(?:-->|$)|<(script|style|svg)(?=[\s>])[\s\S]*?(?:<\/\1\s*>|$)|<[!?/]?([a-z][\w-]*)([^>]*)(?:>|$)/gi

function unescaped(text: string): string {
  return text.replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(\w{2,4}));/gi, (whole, code?: string, name?: string) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (own(ENTITIES, name ?? '') ?? whole),
  )
}

/** The words of an HTML page, with where its links lead. Markup would cost many times the tokens. */
export function pageText(html: string): string {
  const bare = html.replace(MARKUP, (_whole, _hidden, tag = '', attributes = '') => {
    const name = tag.toLowerCase()
    const link = name === 'a' && /\shref=["']([^"'#][^"']*)/i.exec(attributes)?.[1]
    if (link) return ` [${link}] `
    return BLOCKS.test(name) ? '\n' : name === 'td' || name === 'th' ? ' ' : ''
  })
  return unescaped(bare)
    .split('\n')
    .flatMap((line) => line.replace(/\s+/g, ' ').trim() || [])
    .join('\n')
}
