// node langgraph.js <shape> <size> <folder>: prints the milliseconds of one run, and its result.
import fs from 'node:fs'
import path from 'node:path'
import { Annotation, END, Send, START, StateGraph } from '@langchain/langgraph'
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite'

const [shape, sizeText, folder] = process.argv.slice(2)
const size = Number(sizeText)
const numbers = Array.from({ length: size }, (_, index) => index)
const graph = new StateGraph(
  Annotation.Root({
    n: Annotation(),
    large: Annotation(),
    total: Annotation({ reducer: (a, b) => a + b, default: () => 0 }),
  }),
)

/** @param {(state: { n: number }) => object} step */
function chain(step) {
  for (const index of numbers) graph.addNode(`s${index}`, step).addEdge(index ? `s${index - 1}` : START, `s${index}`)
}

const shapes = {
  chain: () => chain(({ n }) => ({ n: n + 1 })),
  // The large value only stays in the state.
  large: () => shapes.chain(),
  fan() {
    for (const index of numbers) graph.addNode(`s${index}`, ({ n }) => ({ total: n + 1 })).addEdge(START, `s${index}`)
    const branches = numbers.map((index) => `s${index}`)
    graph.addNode('join', () => ({})).addEdge(branches, 'join')
  },
  each() {
    graph.addNode('add', ({ n }) => ({ total: n + 1 }))
    graph.addConditionalEdges(START, () => numbers.map(() => new Send('add', { n: 0 })))
  },
  loop() {
    graph.addNode('add', ({ n }) => ({ n: n + 1 })).addEdge(START, 'add')
    graph.addConditionalEdges('add', ({ n }) => (n < size ? 'add' : END))
  },
}
shapes[shape]()

const file = path.join(fs.mkdtempSync(path.join(folder, 'langgraph-')), 'checkpoints.db')
const checkpointer = SqliteSaver.fromConnString(file)
const compiled = graph.compile({ checkpointer })
const input = shape === 'large' ? { n: 0, large: 'x'.repeat(1_000_000) } : { n: 0 }
const options = { configurable: { thread_id: 'bench' }, durability: 'sync', recursionLimit: size + 10 }
const began = performance.now()
const { n, total } = await compiled.invoke(input, options)
const ms = performance.now() - began
checkpointer.db.close()
console.log(JSON.stringify({ ms, result: n + total, bytes: fs.statSync(file).size }))
