import { decodeXML, escapeUTF8 } from 'entities'

// A workbook's XML is spliced as text, so that all that is not changed, and much is not understood, keeps its bytes.

export type Element = { attributes: string; inner: string }

const patterns = new Map<string, RegExp>()

/** `names` are joined by `|`. An element of any prefix matches, and must not hold another of its name. */
function patternOf(names: string): RegExp {
  const source = `<((?:[\\w.-]+:)?(?:${names}))(?=[\\s/>])((?:[^>"']|"[^"]*"|'[^']*')*?)(?:/>|>(.*?)</\\1\\s*>)`
  return patterns.get(names) ?? patterns.set(names, new RegExp(source, 'gs')).get(names) ?? /$^/g
}

export function elements(xml: string, names: string): Element[] {
  return Array.from(xml.matchAll(patternOf(names)), ([, , attributes = '', inner = '']) => ({ attributes, inner }))
}

export function element(xml: string, names: string): Element | undefined {
  const pattern = patternOf(names)
  const match = pattern.exec(xml)
  pattern.lastIndex = 0
  return match ? { attributes: match[2] ?? '', inner: match[3] ?? '' } : undefined
}

export function tag(name: string, { attributes = '', inner = '' }: Partial<Element>): string {
  return inner === '' ? `<${name}${attributes}/>` : `<${name}${attributes}>${inner}</${name}>`
}

/** `change` gives what differs, or null to take the element out. */
export function changeElements(
  xml: string,
  names: string,
  change: (found: Element) => Partial<Element> | null,
): string {
  return xml.replace(patternOf(names), (whole, name: string, attributes: string, inner = '') => {
    const changes = change({ attributes, inner })
    if (!changes) return ''
    const next = { attributes, inner, ...changes }
    return next.attributes === attributes && next.inner === inner ? whole : tag(name, next)
  })
}

/** That of the root, such as `x:`, which new elements need too. */
export function prefixOf(xml: string): string {
  return /<([\w.-]+:)?[\w.-]+[\s/>]/.exec(xml)?.[1] ?? ''
}

const ATTRIBUTE = /\s+(?:[\w.-]+:)?([\w.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g

/** By their names, without any prefix. */
export function attributesOf(found: Pick<Element, 'attributes'> | undefined): Record<string, string | undefined> {
  const all: Record<string, string> = {}
  for (const [, name = '', double, single] of found?.attributes.matchAll(ATTRIBUTE) ?? [])
    all[name] = decodeXML(double ?? single ?? '')
  return all
}

/** Undefined takes one out. */
export function withAttributes(attributes: string, changes: Record<string, string | number | undefined>): string {
  const written = (name: string): string =>
    changes[name] === undefined ? '' : ` ${name}="${escapeUTF8(String(changes[name]))}"`
  const missing = new Set(Object.keys(changes))
  const kept = attributes.replace(ATTRIBUTE, (whole, name: string) => (missing.delete(name) ? written(name) : whole))
  return kept + Array.from(missing, written).join('')
}

export const isOn = (flag: string | undefined): boolean => flag === '1' || flag === 'true'

export function textIn(inner: string): string {
  if (!/[&<\r]|_x/.test(inner)) return inner
  return inner
    .replace(/\r\n?/g, '\n')
    .split(/<!\[CDATA\[(.*?)\]\]>/s)
    .map((part, index) => (index % 2 ? part : decodeXML(part)))
    .join('')
    .replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
}

/** What XML cannot hold is written as Excel does, such as `_x000D_`. */
export function escaped(text: string): string {
  const code = (character: string): string => character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')
  return escapeUTF8(text).replace(
    /_(?=x[\da-fA-F]{4})|[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu,
    (odd) => `_x${code(odd)}_`,
  )
}

/** The words of a string that may have runs of formatting, without any guide to its pronunciation. */
export function stringIn(inner: string): string {
  const plain = /^<t(?: xml:space="preserve")?>([^<]*)<\/t>$/.exec(inner)?.[1]
  if (plain !== undefined) return textIn(plain)
  const runs = elements(
    changeElements(inner, 'rPh', () => null),
    't',
  )
  return runs.map((run) => textIn(run.inner)).join('')
}
