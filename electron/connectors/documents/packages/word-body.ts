import * as docx from 'docx'
import type { List, Nodes, PhrasingContent, Root, RootContent, Table } from 'mdast'

type Block = docx.Paragraph | docx.Table

/** In twentieths of a point: a level of a list, and the text's width on A4. */
const INDENT = 400
const WIDTH = 9026
const DEEPEST_LEVEL = 8
const CODE_FONT = 'Consolas'

const ALIGNED = { left: 'left', center: 'center', right: 'right' } as const

/** Turns Markdown's tree into Word's paragraphs, and gathers the lists and footnotes that those refer to. */
export class WordBody {
  readonly lists: { reference: string; levels: docx.ILevelsOptions[] }[] = []
  readonly footnotes: Record<number, { children: docx.Paragraph[] }> = {}
  readonly blocks: Block[]
  readonly #addresses = new Map<string, string>()
  readonly #notes = new Map<string, RootContent[]>()
  #noteCount = 0

  constructor(root: Root) {
    this.#define(root)
    this.blocks = this.#blocks(root.children, {})
  }

  #define(node: Nodes): void {
    if (node.type === 'definition') this.#addresses.set(node.identifier, node.url)
    if (node.type === 'footnoteDefinition') this.#notes.set(node.identifier, node.children)
    if ('children' in node) for (const child of node.children) this.#define(child)
  }

  #blocks(nodes: readonly RootContent[], look: docx.IParagraphOptions, level = 0): Block[] {
    return nodes.flatMap((node): Block | Block[] => {
      switch (node.type) {
        case 'heading':
          return new docx.Paragraph({ heading: `Heading${node.depth}`, children: this.#runs(node.children) })
        case 'paragraph':
          return new docx.Paragraph({ ...look, children: this.#runs(node.children) })
        case 'blockquote':
          return this.#blocks(node.children, { ...look, style: 'Quote' }, level)
        case 'code':
          return new docx.Paragraph({ ...look, style: 'Code', children: lines(node.value, {}) })
        case 'html':
          return new docx.Paragraph({ ...look, children: this.#runs([node]) })
        case 'thematicBreak':
          return new docx.Paragraph({ thematicBreak: true })
        case 'list':
          return this.#list(node, Math.min(level, DEEPEST_LEVEL))
        case 'table':
          // Two tables with nothing between them would become one.
          return [this.#table(node), new docx.Paragraph({ spacing: { after: 0 } })]
        default:
          return []
      }
    })
  }

  /** Each list counts by itself. */
  #list({ ordered, start, children }: List, level: number): Block[] {
    const reference = `list-${this.lists.length}`
    const levels = Array.from({ length: level + 1 }, (_, at): docx.ILevelsOptions => {
      const style = { paragraph: { indent: { left: INDENT * (at + 1), hanging: INDENT } } }
      return {
        level: at,
        start: start ?? 1,
        format: ordered ? 'decimal' : 'bullet',
        text: ordered ? `%${at + 1}.` : '•',
        style,
      }
    })
    this.lists.push({ reference, levels })
    return children.flatMap(({ checked, children: parts }) => {
      const [first] = parts
      const words = first?.type === 'paragraph' ? first.children : undefined
      const box = typeof checked === 'boolean' ? lines(checked ? '☑ ' : '☐ ', {}) : []
      return [
        new docx.Paragraph({ numbering: { reference, level }, children: [...box, ...this.#runs(words ?? [])] }),
        ...this.#blocks(parts.slice(words ? 1 : 0), { indent: { left: INDENT * (level + 1) } }, level + 1),
      ]
    })
  }

  #table({ align, children: rows }: Table): docx.Table {
    const count = rows.reduce((most, { children }) => Math.max(most, children.length), 1)
    const cell = (words: PhrasingContent[], column: number, isHeader: boolean): docx.TableCell => {
      const alignment = ALIGNED[align?.[column] ?? 'left']
      const children = this.#runs(words, isHeader ? { bold: true } : {})
      return new docx.TableCell({ children: [new docx.Paragraph({ alignment, spacing: { after: 0 }, children })] })
    }
    return new docx.Table({
      width: { size: 100, type: 'pct' },
      columnWidths: Array(count).fill(Math.floor(WIDTH / count)),
      margins: { top: 40, bottom: 40, left: 100, right: 100 },
      rows: rows.map(({ children }, index) => {
        const cells = Array.from({ length: count }, (_, at) => cell(children[at]?.children ?? [], at, index === 0))
        return new docx.TableRow({ ...(index === 0 && { tableHeader: true }), children: cells })
      }),
    })
  }

  #runs(nodes: readonly PhrasingContent[], look: docx.IRunOptions = {}): docx.ParagraphChild[] {
    const linked = (link: string | undefined, words: PhrasingContent[]): docx.ParagraphChild[] =>
      link && /^(https?|mailto):/i.test(link)
        ? [new docx.ExternalHyperlink({ link, children: this.#runs(words, { ...look, style: 'Hyperlink' }) })]
        : this.#runs(words, look)
    return nodes.flatMap((node): docx.ParagraphChild[] => {
      switch (node.type) {
        case 'strong':
          return this.#runs(node.children, { ...look, bold: true })
        case 'emphasis':
          return this.#runs(node.children, { ...look, italics: true })
        case 'delete':
          return this.#runs(node.children, { ...look, strike: true })
        case 'inlineCode':
          return lines(node.value, { ...look, font: CODE_FONT })
        case 'break':
          return lines('\n', look)
        case 'link':
        case 'linkReference':
          return linked('url' in node ? node.url : this.#addresses.get(node.identifier), node.children)
        case 'image':
        case 'imageReference': {
          // Nothing is fetched, so a picture is a link.
          const address = 'url' in node ? node.url : this.#addresses.get(node.identifier)
          return linked(address, [{ type: 'text', value: `[${node.alt || 'Picture'}]` }])
        }
        case 'footnoteReference':
          return [this.#footnote(node.identifier)]
        default:
          return lines(node.type === 'html' ? node.value.replace(/<br\s*\/?>/gi, '\n') : node.value, look)
      }
    })
  }

  #footnote(identifier: string): docx.FootnoteReferenceRun {
    const [number, nodes = []] = [++this.#noteCount, this.#notes.get(identifier)]
    // A note may refer to itself.
    this.#notes.delete(identifier)
    const children = this.#blocks(nodes, {}).filter((block) => block instanceof docx.Paragraph)
    this.#notes.set(identifier, nodes)
    this.footnotes[number] = { children: children.length > 0 ? children : [new docx.Paragraph({})] }
    return new docx.FootnoteReferenceRun(number)
  }
}

/** A line end stays one, as in an address. XML cannot hold other control characters. */
function lines(text: string, look: docx.IRunOptions): docx.TextRun[] {
  return text
    .toWellFormed()
    .replace(/[^\P{Cc}\n\t]|[\uFFFE\uFFFF]/gu, '')
    .split('\n')
    .map((line, index) => {
      const children = line.split(/(\t)/).map((part) => (part === '\t' ? new docx.Tab() : part))
      return new docx.TextRun({ ...look, children, ...(index > 0 && { break: 1 }) })
    })
}

export const STYLES: docx.IStylesOptions = {
  default: {
    document: { run: { font: 'Calibri', size: 22 }, paragraph: { spacing: { after: 140 } } },
    listParagraph: { paragraph: { spacing: { after: 60 } } },
    ...Object.fromEntries(
      [36, 28, 24, 22, 22, 22].map((size, level) => [
        `heading${level + 1}`,
        { run: { size, bold: true }, paragraph: { keepNext: true, outlineLevel: level, spacing: { before: 240 } } },
      ]),
    ),
  },
  paragraphStyles: [
    { id: 'Quote', name: 'Quote', run: { italics: true }, paragraph: { indent: { left: INDENT } } },
    { id: 'Code', name: 'Code', run: { font: CODE_FONT, size: 19 } },
  ],
}
