import { Defuddle } from 'defuddle/node'
import { parseHTML } from 'linkedom'
import { Refusal } from '#shared/errors.ts'
import type { Reader } from '../define.ts'
import { markupText } from './charset.ts'
import { loadPage, pageMarkdown } from './page.ts'

/** A page's main text, without its menus, adverts and footers. */
export const readArticle: Reader = async (source) => {
  const { name, url } = source
  const { document } = parseHTML(loadPage(markupText(source), source).html())
  // Otherwise it asks other sites about some pages.
  const { title, author, published, content } = await Defuddle(document, url || undefined, { useAsync: false })
  const text = pageMarkdown(content, source)
  if (text === '')
    throw new Refusal(`${name} has no article in it. If a script fills the page in, use a Browse step instead.`)
  return {
    text: title ? `# ${title}\n\n${text}` : text,
    data: { title: title || null, author: author || null, date: published || null, text },
  }
}
