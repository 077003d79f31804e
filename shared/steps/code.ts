import { parse } from '@babel/parser'
import { messageOf } from '../errors.ts'
import { CODE_SYNTAX } from '../functions/code.ts'
import { plainText, required } from '../schema/setting.ts'
import { defineStep, SELF_CONTAINED } from './definition.ts'

/** A `return` in a function of its own does not end the code. */
function hasEnding(syntax: unknown): boolean {
  if (typeof syntax !== 'object' || syntax === null) return false
  const type = 'type' in syntax ? `${syntax.type}` : ''
  if (type === 'ReturnStatement' || type === 'ThrowStatement') return true
  return !/Function|Method/.test(type) && Object.values(syntax).some(hasEnding)
}

function faultIn(code: string): string | undefined {
  try {
    const { body } = parse(code, CODE_SYNTAX).program
    const stray = body.find(({ type }) => /^(Import|Export)/.test(type))
    if (stray)
      return `Line ${stray.loc?.start.line}: code cannot import or export. It is the inside of a function, and ends with "return". For a module, use Call a function.`
    if (!hasEnding(body)) return 'The code gives nothing. End it with "return" and its result, outside any function.'
  } catch (error) {
    const [, why = messageOf(error), line] = /^(.*?)\.? \((\d+):\d+\)$/s.exec(messageOf(error)) ?? []
    const cure = code.includes('{{') ? ' Code needs no {{ }}: write item.name as it is.' : ''
    return `${line ? `Line ${line}: ` : ''}${why}.${cure}`
  }
  const [template] = /["'`][^"'`\n]*\{\{\s*(?:item|incoming|steps|inputs?|run)\b[^}\n]*\}\}/.exec(code) ?? []
  if (template && !code.includes('.replace'))
    return `{{ }} is not filled in inside code. To put a value in a text, write \`Hello \${item.name}\`.`
  return undefined
}

export const code = defineStep({
  label: 'Code',
  description: 'Runs a few lines of TypeScript in a sandbox.',
  keywords: 'javascript js typescript script transform',
  composerHint:
    'The body of a TypeScript function with no network or files, which reads incoming, steps, item and the other names of expressions. Data: what it returns. A string is the text instead.',
  group: 'Lists and data',
  icon: 'Code',
  idPrefix: 'code',
  settings: {
    code: required(
      plainText(
        {
          label: 'Code',
          help: 'The inside of a TypeScript function. What it returns is the step’s result.',
          placeholder: 'return incoming.data',
        },
        'typescript',
      ),
    ),
  },
  summary: (settings) =>
    settings.code
      ?.split('\n')
      .find((line) => line.trim())
      ?.replace(/^\s*\/\/\s*/, ''),
  input: 'ignores',
  output: 'new',
  ...SELF_CONTAINED,
  check(settings, { complain }) {
    const fault = settings.code === undefined ? undefined : faultIn(settings.code)
    if (fault) complain(['code'], fault)
  },
})
