// Rules come from files that anyone may have written, and a glob made into a regular expression can take years to
// fail. This follows every way of matching at once, so its time is the glob's length times the text's.

const TOKEN = /(?<=^|[/{,])\*\*\/|\/\*\*$|\*+|./gsu

/** For each place in the text, whether the glob so far can end there. */
type Reach = boolean[]

function advance(reach: Reach, token: string, letters: string[]): Reach {
  const next: Reach = []
  let isOpen = false
  for (const [place, here] of reach.entries()) {
    const last = letters[place - 1]
    const fromLast = reach[place - 1] === true
    if (token === '**/') {
      next.push(here || (isOpen && last === '/'))
      isOpen ||= here
    } else if (token === '/**') {
      isOpen ||= fromLast && last === '/'
      next.push(here || isOpen)
    } else if (token.startsWith('*')) {
      isOpen = here || (isOpen && (token !== '*' || last !== '/'))
      next.push(isOpen)
    } else next.push(fromLast && (token === '?' ? last !== '/' : last === token))
  }
  return next
}

/** The places of the braces and commas that make choices. Any others stand for themselves. */
function choiceMarks(tokens: string[]): Set<number> {
  const marks = new Set<number>()
  const open: number[][] = []
  for (const [index, token] of tokens.entries()) {
    if (token === '{') open.push([index])
    else if (token === ',') open.at(-1)?.push(index)
    else if (token === '}') {
      const group = open.pop() ?? []
      if (group.length > 1) for (const mark of [...group, index]) marks.add(mark)
    }
  }
  return marks
}

/** Only `*`, `**`, `?` and `{a,b}` are special, so `Q1 (final).md` means that file. */
export function matchesGlob(glob: string, text: string): boolean {
  const [tokens, letters] = [glob.match(TOKEN) ?? [], [...text]]
  const marks = choiceMarks(tokens)
  const choices: { before: Reach; after: Reach }[] = []
  let reach = [true, ...letters.map(() => false)]
  for (const [index, token] of tokens.entries()) {
    const choice = choices.at(-1)
    if (!marks.has(index)) reach = advance(reach, token, letters)
    else if (token === '{') choices.push({ before: reach, after: [] })
    else if (choice) {
      choice.after = reach.map((here, place) => here || choice.after[place] === true)
      reach = token === ',' ? choice.before : choice.after
      if (token === '}') choices.pop()
    }
  }
  return reach.at(-1) === true
}
