// The same GETs with nothing around them: `undici.js <address> <count> <at a time>`.
const [address, count, width] = process.argv.slice(2)
const began = performance.now()
const { request } = await import('undici')
const replies = []
let next = 0

async function work() {
  while (next < Number(count)) {
    const index = next++
    replies[index] = await (await request(`${address}/${index}`)).body.json()
  }
}

await Promise.all(Array.from({ length: Number(width) }, work))
console.log(JSON.stringify({ ms: performance.now() - began, replies }))
