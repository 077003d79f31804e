import fs from 'node:fs'
import path from 'node:path'
import { micromark } from 'micromark'
import { gfm, gfmHtml } from 'micromark-extension-gfm'
import { expect, test } from 'vitest'

const ROOT = path.resolve(import.meta.dirname, '..')
const MANUAL = fs.globSync('docs/**/*.{md,png}', { cwd: ROOT }).map((name) => name.replaceAll(path.sep, '/'))
const PAGES = [...fs.globSync('*.md', { cwd: ROOT }), ...MANUAL.filter((name) => name.endsWith('.md'))]

/** The anchor that GitHub gives a heading. */
function anchorOf(heading: string) {
  const text = heading.replace(/<[^>]*>|&\w+;/g, '').toLowerCase()
  return text.replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-')
}

function readPage(page: string) {
  const html = micromark(fs.readFileSync(path.join(ROOT, page)), { extensions: [gfm()], htmlExtensions: [gfmHtml()] })
  const all = (pattern: RegExp) => [...html.matchAll(pattern)].map((match) => match[1])
  const links = all(/<(?:a href|img src)="([^"]*)"/g)
    .filter((link) => !/^\w+:/.test(link))
    .map((link) => {
      const [file, anchor] = decodeURI(link).split('#')
      return { link, anchor, file: file ? path.posix.join(path.posix.dirname(page), file) : page }
    })
  return { links, anchors: all(/<h\d>(.*?)<\/h\d>/g).map(anchorOf), undescribed: all(/<img src="([^"]*)" alt=""/g) }
}

const pages = new Map(PAGES.map((page) => [page, readPage(page)]))

test.for(PAGES)('the links, anchors and pictures of %s lead somewhere', (page) => {
  const { links, undescribed } = pages.get(page)
  const broken = links.filter(({ file, anchor }) =>
    anchor ? !pages.get(file)?.anchors.includes(anchor) : !fs.existsSync(path.join(ROOT, file)),
  )
  expect(broken.map(({ link }) => link)).toEqual([])
  expect(undescribed, 'pictures with no description').toEqual([])
})

test('the README lists every page, and every picture is shown', () => {
  const filesOf = (page: string) => pages.get(page).links.map(({ file }) => file)
  const [listed, shown] = [filesOf('README.md'), PAGES.flatMap(filesOf)]
  expect(MANUAL.filter((name) => !(name.endsWith('.md') ? listed : shown).includes(name))).toEqual([])
})
