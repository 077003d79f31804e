import { createContext, type ReactNode, use } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { type Citation, citationAt } from '#shared/citations.ts'

/** Where nothing provides this, a link to a file is only its words. */
export const CitationOpener = createContext<((citation: Citation) => void) | undefined>(undefined)

function Link({ href = '', children }: { href?: string; children?: ReactNode }): ReactNode {
  const [open, citation] = [use(CitationOpener), citationAt(href)]
  // The main process sends a new window's address to the system's browser.
  if (/^https?:/i.test(href)) {
    return (
      <a href={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    )
  }
  if (!open || !citation) return children
  return (
    <button type="button" className="link-button citation" title={citation.path} onClick={() => open(citation)}>
      {children}
    </button>
  )
}

const components: Components = {
  a: Link,
  img: ({ alt }) => alt,
  input: ({ checked }) => (checked ? '☑' : '☐'),
}

/** Markup in the text stays text, and no image is fetched. */
export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown components={components} remarkPlugins={[[remarkGfm, { singleTilde: false }]]}>
        {text}
      </ReactMarkdown>
    </div>
  )
}
