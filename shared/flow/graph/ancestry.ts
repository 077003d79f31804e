export interface Ancestry {
  leadsTo(earlier: number, later: number): boolean
  /** The vertices of one cycle, in order, if there is any. `leadsTo` then knows nothing of what follows it. */
  cycle: number[] | undefined
}

/** What comes before what, among vertices numbered from 0. It does not recurse, so a long chain is safe. */
export function ancestry(predecessors: readonly (readonly number[])[]): Ancestry {
  const words = Math.ceil(predecessors.length / 32)
  const bits = new Uint32Array(words * predecessors.length)
  const successors = predecessors.map((): number[] => [])
  const unmet = predecessors.map((list) => list.length)
  for (const [vertex, list] of predecessors.entries()) for (const before of list) successors[before]?.push(vertex)

  const sorted = [...unmet.keys()].filter((vertex) => unmet[vertex] === 0)
  for (const vertex of sorted) {
    for (const next of successors[vertex] ?? []) {
      for (let word = 0; word < words; word += 1) {
        const own = word === vertex >> 5 ? 1 << (vertex & 31) : 0
        bits[next * words + word] = (bits[next * words + word] ?? 0) | (bits[vertex * words + word] ?? 0) | own
      }
      unmet[next] = (unmet[next] ?? 0) - 1
      if (unmet[next] === 0) sorted.push(next)
    }
  }

  // Each vertex that was never sorted has a predecessor that was not either, so walking back must come round.
  const walked = new Set<number>()
  let vertex = unmet.findIndex(Boolean)
  while (vertex >= 0 && !walked.has(vertex)) {
    walked.add(vertex)
    vertex = predecessors[vertex]?.find((before) => unmet[before]) ?? -1
  }
  const trail = [...walked]

  return {
    leadsTo: (earlier, later) => Boolean((bits[later * words + (earlier >> 5)] ?? 0) & (1 << (earlier & 31))),
    cycle: vertex < 0 ? undefined : trail.slice(trail.indexOf(vertex)).reverse(),
  }
}
