import { namesIn } from './syntax.ts'

/** For each result of the SELECT at that place: the column that it gives, `*`, or nothing if it is calculated. */
function resultsAt(words: string[], select: number): (string | undefined)[] {
  const items: string[][] = [[]]
  let depth = 0
  for (const word of words.slice(select + 1)) {
    depth += Number(word === '(') - Number(word === ')')
    if (depth < 0 || (depth === 0 && /^(from|union|except|intersect)$/.test(word))) break
    if (depth === 0 && word === ',') items.push([])
    else if (word !== 'distinct') items.at(-1)?.push(word)
  }
  return items.map((item) => {
    const [name, next = ''] = item[1] === '.' ? item.slice(2) : item
    return /^(\w|$)/.test(next) ? name : undefined
  })
}

/** Gives the names of the columns that a UNION, EXCEPT or INTERSECT puts above or under those of one name. */
export function stackedNames(sql: string): (name: string) => string[] {
  const words = namesIn(sql)
  // One list of SELECTs for each bracket that is open.
  const open: number[][] = [[]]
  const compounds: number[][] = []
  for (const [at, word] of words.entries()) {
    if (word === '(') open.push([])
    else if (word === ')') compounds.push(open.pop() ?? [])
    else if (word === 'select') open.at(-1)?.push(at)
  }
  const stacks = [...compounds, ...open]
    .filter(({ length }) => length > 1)
    .flatMap((selects) => {
      const results = selects.map((select) => resultsAt(words, select))
      return results[0]?.map((_, place) => results.flatMap((names) => names[place] ?? [])) ?? []
    })
  return (name) => stacks.flatMap((names) => (names.includes(name) ? names : names.includes('*') ? [name] : []))
}
