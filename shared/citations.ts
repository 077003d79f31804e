// A citation is a Markdown link to a file of the workspace: `[terms.pdf, page 3](docs/terms.pdf#page=3)`.

/** `line` is for a document with no pages. */
export type Citation = { path: string; page?: number | null; line?: number | null }

export function citationLabel({ path, page }: Citation): string {
  return page ? `${path}, page ${page}` : path
}

export function citationLink(citation: Citation): string {
  const { path, page, line } = citation
  // Letters of any script stay as they are, so that a model can copy them.
  const address = path.replace(/[\s%#?()<>[\]\\:&"]/g, (character) =>
    character === '(' ? '%28' : character === ')' ? '%29' : encodeURIComponent(character),
  )
  const place = page ? `#page=${page}` : line && line > 1 ? `#line=${line}` : ''
  return `[${citationLabel(citation).replace(/[[\]\\*_`<]/g, '\\$&')}](${address}${place})`
}

/** Undefined for an address that is not a path to a file. */
export function citationAt(address: string): Citation | undefined {
  const [, path, unit, number] = /^([^#?:/][^#?:]*)(?:#(page|line)=([1-9]\d{0,8}))?$/.exec(address) ?? []
  try {
    return path ? { path: decodeURIComponent(path), ...(unit && { [unit]: Number(number) }) } : undefined
  } catch {
    return undefined
  }
}

/** Those of a text, each once. Only a link that names its own file counts, so a web page's links do not. */
export function citationsIn(text: string): Citation[] {
  const found = new Map<string, Citation>()
  for (const [, label = '', address = ''] of text.matchAll(/\[((?:\\.|[^[\]\\\n]){1,500})\]\(([^\s()]{1,1500})\)/g)) {
    const citation = citationAt(address)
    const name = citation?.path.split('/').at(-1)
    if (citation && name && (citation.page || citation.line || label.replaceAll('\\', '').includes(name)))
      found.set(address, citation)
  }
  return [...found.values()]
}
