import { AudioLines, Film, Image } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { textOf } from '#shared/forms/parts.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { Markdown } from '../ui/Markdown.tsx'
import type { PartProps } from './form-context.ts'

// Each keystroke draws the form again, and Markdown is the slow part.
const SteadyMarkdown = memo(Markdown)

/** One line that starts like a list, such as "- 5" or "3. May", is none. */
function withoutLoneBullet(text: string): string {
  return text.trim().includes('\n')
    ? text
    : text.replace(/^\s*(?:[-+*]|\d+[.)])(?=\s|$)/, (mark) => `${mark.slice(0, -1)}\\${mark.at(-1)}`)
}

export function Text({ part: { props } }: PartProps): ReactNode {
  const [text, variant] = [textOf(props.text), textOf(props.variant)]
  const heading = /^h[1-5]$/.test(variant) && { role: 'heading', 'aria-level': Number(variant[1]) }
  return (
    <div className="form-text" data-variant={variant} {...heading}>
      <SteadyMarkdown text={withoutLoneBullet(heading ? text.replace(/^#+ /, '') : text)} />
    </div>
  )
}

export function Divider({ part: { props } }: PartProps): ReactNode {
  return <hr className="form-divider" aria-orientation={props.axis === 'vertical' ? 'vertical' : 'horizontal'} />
}

/** Draws only a picture that the form itself holds: fetching anything would tell its host that the form was opened. */
export function Media({ part: { kind, props } }: PartProps): ReactNode {
  const [Glyph, noun] = kind === 'Image' ? [Image, 'Image'] : kind === 'Video' ? [Film, 'Video'] : [AudioLines, 'Audio']
  const description = textOf(props.description) || textOf(valueAt(props, ['accessibility', 'label'])) || noun
  const url = URL.parse(textOf(props.url))
  const look = { className: 'form-media', 'data-variant': props.variant }
  if (kind === 'Image' && /^data:image\//i.test(url?.href ?? ''))
    return <img {...look} src={url?.href} alt={description} />

  const isOnWeb = url !== null && /^https?:$/.test(url.protocol)
  const note = isOnWeb ? `Not loaded. Open ${url.host} in the browser` : 'Not loaded'
  const label = `${description}. ${note}`
  const Box = isOnWeb ? 'a' : 'div'
  return (
    <Box
      {...look}
      {...(isOnWeb ? { href: url.href, target: '_blank', rel: 'noreferrer' } : { role: 'img' })}
      aria-label={label}
      title={label}
    >
      <Glyph />
      <span>
        {description}
        <small>{note}</small>
      </span>
    </Box>
  )
}
