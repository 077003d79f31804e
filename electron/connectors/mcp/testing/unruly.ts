// An MCP server that does what a real one will not do on request.
import fs from 'node:fs'
import { createInterface } from 'node:readline'

const heard: string[] = []

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  heard.push(method)
  const answer = (result: object): void => console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
  const answerWith = (json: string): void => console.log(`{"jsonrpc":"2.0","id":${id},"result":${json}}`)
  const say = (text: string): void => answer({ content: [{ type: 'text', text }] })
  if (method === 'initialize') {
    const serverInfo = { name: 'unruly', version: '1' }
    answer({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo })
  }
  if (method === 'tools/list') {
    const id64 = '{"type":"integer","maximum":9223372036854775807}'
    const schema = `{"type":"object","properties":{"ids":{"items":{"$ref":"#/$defs/id"}},"code":{"type":"string"}},"$defs":{"id":{"anyOf":[${id64},{"type":"null"}]}}}`
    answerWith(`{"tools":[{"name":"ids","inputSchema":${schema},"outputSchema":${schema}}]}`)
  }
  const tool = method === 'tools/call' && params.name
  if (tool === 'ids') {
    const given = /"arguments":(\{.*?\})/.exec(line)?.[1]
    answerWith(`{"content":[{"type":"text","text":${JSON.stringify(given)}}],"structuredContent":${given}}`)
  }
  if (tool === 'pid') say(String(process.pid))
  if (tool === 'heard') say(heard.join(' '))
  if (tool === 'hang') {
    fs.writeFileSync('hanging', `${process.pid}\n`)
    setInterval(() => undefined, 1000)
  }
  if (tool === 'once') {
    fs.appendFileSync('log', 'x')
    if (fs.statSync('log').size > 1) say('again')
  }
  if (tool === 'flood') say('a'.repeat(51 * 1024 * 1024))
  if (tool === 'die') process.stderr.write(`${'noise\n'.repeat(9000)}Bad key ${process.env.KEY}`, () => process.exit(1))
}
