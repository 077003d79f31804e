import { expect, test } from 'vitest'
import { pageText } from './page-text.ts'

test.each([
  ['Caf&eacute; &euro;5 &mdash; &#x1F600;&#150;&nbsp;&copy 2024 &amp;lt;', 'Café €5 — 😀– © 2024 &lt;'],
  ['<A title="a > b" HREF=/b?x=1&amp;y=2&copy=3>buns</A> <a href="#top">up</a>', '[/b?x=1&y=2&copy=3] buns up'],
  ['<!doctype html><title>T</title><style>p {}</style><!-- <p>no --><p>1 < 2<br/>3', 'T\n1 < 2\n3'],
  ['<table><tr><th>a<td>b<tr><td>c</table>', 'a b\nc'],
  ['<svg><title>icon</title></svg>one <svg/>two <iframe><p>no</p></iframe><script>"</p>"', 'one two'],
])('%s is read as a person sees it', (html, text) => {
  expect(pageText(html)).toBe(text)
})

test('a page that closes none of its tags is read', () => {
  expect(pageText(`${'<div>'.repeat(1_000_000)}deep${'</b>'.repeat(1_000_000)}`)).toBe('deep')
})
