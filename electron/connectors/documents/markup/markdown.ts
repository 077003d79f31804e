import TurndownService from 'turndown'

/** What is used here of the DOM that Turndown brings. */
interface Element {
  nodeName: string
  parentNode: Element | null
  children: ArrayLike<Element>
  getAttribute(name: string): string | null
  querySelector(selector: string): Element | null
}

const MOST_SPANNED = 100

const service = new TurndownService({
  headingStyle: 'atx',
  codeBlockStyle: 'fenced',
  bulletListMarker: '-',
  emDelimiter: '*',
  br: '',
  // An empty cell still has its place.
  blankReplacement: (_content, node) =>
    isCell(node) ? cellMarkdown('', node) : 'isBlock' in node && node.isBlock ? '\n\n' : '',
})

const escapeAll = service.escape
// These mean nothing to Markdown, and a backslash would spoil a code such as INV_001, a [1] or a -5.
// A paragraph that begins with its number may as well be a list.
const HARMLESS = /(?<=[\p{L}\d])\\(?=_[\p{L}\d])|(?<!\\)\\(?=\[|\](?![(:]))|^\\(?=-\d)|(?<=^\d+)\\(?=\.)/gu
service.escape = (text) => escapeAll(text).replace(HARMLESS, '')

const cellTexts = new WeakMap<object, string>()

function isCell({ nodeName }: { nodeName: string }): boolean {
  return nodeName === 'TD' || nodeName === 'TH'
}

function cellMarkdown(content: string, cell: object): string {
  cellTexts.set(cell, content)
  return `\n\n${content}\n\n`
}

function rowsOf(table: Element): Element[][] {
  return Array.from(table.children)
    .flatMap((part) => (part.nodeName === 'TR' ? [part] : Array.from(part.children)))
    .filter(({ nodeName }) => nodeName === 'TR')
    .map((row) => Array.from(row.children).filter(isCell))
}

/** A cell that spans rows is repeated in each, and one that spans columns leaves the others empty. */
function gridOf(rows: Element[][]): string[][] {
  const grid: string[][] = rows.map(() => [])
  for (const [top, cells] of rows.entries()) {
    let left = 0
    for (const cell of cells) {
      while (grid[top]?.[left] !== undefined) left++
      const span = (name: string): number => Math.min(MOST_SPANNED, Math.max(1, Number(cell.getAttribute(name)) || 1))
      for (const row of grid.slice(top, top + span('rowspan')))
        for (let across = 0; across < span('colspan'); across++)
          row[left + across] = across === 0 ? (cellTexts.get(cell) ?? '') : ''
    }
  }
  return grid
}

/** The first row is the header, since Markdown has no table without one. */
export function markdownTable(rows: readonly (readonly string[])[]): string {
  const width = rows.reduce((most, { length }) => Math.max(most, length), 0)
  const line = (cells: readonly string[]): string => {
    const flat = (text = ''): string => text.replace(/\s+/g, ' ').trim().replaceAll('|', '\\|')
    return `| ${Array.from({ length: width }, (_, index) => flat(cells[index])).join(' | ')} |`
  }
  const [header = [], ...body] = rows
  return [header, Array<string>(width).fill('---'), ...body].map(line).join('\n')
}

service
  .addRule('cell', { filter: ['td', 'th'], replacement: cellMarkdown })
  // Turndown's own pads each marker to four columns, and leaves lines of spaces.
  .addRule('item', {
    filter: 'li',
    replacement(content, node) {
      // Word's bullets under a numbered paragraph come inside an item that has nothing else.
      if (node.childNodes.length === 1 && node.firstChild?.nodeName === 'UL') return `${content.trim()}\n`
      const list = (node as unknown as Element).parentNode
      const number = Number(list?.getAttribute('start') ?? 1) + Array.prototype.indexOf.call(list?.children ?? [], node)
      const marker = list?.nodeName === 'OL' ? `${number}. ` : '- '
      return `${marker}${content.trim().replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`)}\n`
    },
  })
  .addRule('struck', { filter: ['del', 's'], replacement: (content) => `~~${content}~~` })
  // Or 10 with a footnote 2 would read as 102.
  .addRule('raised', { filter: 'sup', replacement: (content) => (/^\d/.test(content) ? `^${content}` : content) })
  .addRule('table', {
    filter: 'table',
    replacement(content, node) {
      const table = node as unknown as Element
      const rows = rowsOf(table)
      // Mail and older pages use tables to lay the page out.
      const isLayout = table.getAttribute('role') === 'presentation' || table.querySelector('table')
      if (isLayout || rows.every((cells) => cells.length < 2)) return content
      const caption = table.querySelector('caption')
      const above = caption ? `${service.turndown(caption as never)}\n\n` : ''
      return `\n\n${above}${markdownTable(gridOf(rows))}\n\n`
    },
  })

export function markdownOf(html: string): string {
  return service.turndown(html)
}

export function asMarkdown(text: string): string {
  return service.escape(text)
}
