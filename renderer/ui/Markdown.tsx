import type { ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'

const components: Components = {
  // The main process sends a new window's address to the system's browser.
  a: ({ href = '', children }) =>
    /^https?:/i.test(href) ? (
      <a href={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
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
