import { Tokenizer } from 'htmlparser2'

const BLOCKS = /^(p|div|br|li|tr|h[1-6]|title|section|article|header|footer|table|ul|ol|pre|blockquote|dt|dd)$/
const CELLS = /^t[dh]$/
const UNSEEN = /^(script|style|svg|iframe|noembed|noframes)$/

/**
 * The words of an HTML page, with where its links lead. Markup would cost many times the tokens.
 * It builds no tree, which takes minutes for a page that opens many tags and never closes them.
 */
export function pageText(html: string): string {
  let [text, tag, attribute, href, unseen] = ['', '', '', '', '']
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase()
  const write = (piece: string): void => {
    if (!unseen) text += piece
  }
  const addToLink = (piece: string): void => {
    if (tag === 'a' && attribute === 'href') href += piece
  }
  const separate = (name: string): void => write(BLOCKS.test(name) ? '\n' : CELLS.test(name) ? ' ' : '')
  const ignore = (): void => undefined

  const tokenizer = new Tokenizer(
    { recognizeSelfClosing: true },
    {
      ontext: (start, end) => write(html.slice(start, end)),
      ontextentity: (code) => write(String.fromCodePoint(code)),
      onopentagname(start, end) {
        ;[tag, href] = [nameAt(start, end), '']
        separate(tag)
      },
      onattribname(start, end) {
        attribute = nameAt(start, end)
      },
      onattribdata: (start, end) => addToLink(html.slice(start, end)),
      onattribentity: (code) => addToLink(String.fromCodePoint(code)),
      onopentagend() {
        if (href && !href.startsWith('#')) write(` [${href}] `)
        if (UNSEEN.test(tag)) unseen ||= tag
      },
      onclosetag(start, end) {
        if (nameAt(start, end) === unseen) unseen = ''
        separate(nameAt(start, end))
      },
      onattribend: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
    },
  )
  tokenizer.write(html)
  tokenizer.end()
  return text
    .split('\n')
    .flatMap((line) => line.replace(/\s+/g, ' ').trim() || [])
    .join('\n')
}
