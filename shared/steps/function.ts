import { nearestKey, nearestValue } from '../flow/check/fixes.ts'
import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import { MATH_MODULE } from '../functions/math.ts'
import { formatSignature, type Signature, unknownArgument, unknownFunction } from '../functions/signature.ts'
import { holdsTemplate } from '../schema/parameters.ts'
import { namedValues, pick, plainText, required } from '../schema/setting.ts'
import { asData, couldFit, describeShape, misfit } from '../schema/shape.ts'
import { own } from '../value.ts'
import { defineStep, SELF_CONTAINED } from './definition.ts'

type Named = { module?: unknown; function?: unknown }

function signaturesOf({ module }: Named, { modules }: WorkspaceInfo): Signature[] {
  const found = own(modules, String(module))
  return Array.isArray(found) ? found : []
}

function signatureOf(named: Named, info: WorkspaceInfo): Signature | undefined {
  return signaturesOf(named, info).find(({ name }) => name === named.function)
}

export const callFunction = defineStep({
  label: 'Call a function',
  description: 'Calls a function of your own TypeScript, or of std::math, in a sandbox.',
  composerHint: 'Data: what it returns. A string is the text instead.',
  keywords: 'math',
  group: 'Lists and data',
  icon: 'SquareFunction',
  idPrefix: 'function',
  settings: {
    module: required(
      plainText(
        { label: 'Module', help: 'std::math, or a .ts or .js file in the workspace.', placeholder: 'std::math' },
        'module',
      ),
    ),
    function: required({
      ...pick({ label: 'Function' }, (step, info) => signaturesOf(step, info).map(({ name }) => name)),
      explain(step, info) {
        const signature = signatureOf(step, info)
        return signature && `\`${formatSignature(signature)}\` ${signature.description}`
      },
    }),
    arguments: {
      ...namedValues({ label: 'Arguments' }),
      control: 'arguments',
      parameters: (step, info) => signatureOf(step, info)?.parameters ?? [],
    },
  },
  summary: ({ module, function: name }) => (name ? `${name}()` : module),
  input: 'ignores',
  output: 'new',
  ...SELF_CONTAINED,
  sourceFiles: ({ module }) => (module === undefined ? [] : [['module', module]]),
  dataShape(settings, info) {
    const signature = signatureOf(settings, info)
    return signature && asData(signature.returns)
  },
  check(settings, { info, complain, shapeOf }) {
    const { module = '', function: name, arguments: given = {} } = settings
    const found = own(info.modules, module)
    const wanted = `export function ${name}(${Object.keys(given).join(', ')})`
    const toWrite = name === undefined || module === MATH_MODULE ? '' : ` This step needs \`${wanted}\` there.`
    if (found && !Array.isArray(found)) {
      const isMissing = found.code === 'file_unusable' && found.details.systemCode === 'ENOENT'
      complain(['module'], found.message + (isMissing ? toWrite : ''))
    }
    if (!Array.isArray(found) || name === undefined) return
    const signature = signatureOf(settings, info)
    const names = found.map((known) => known.name)
    if (!signature) return complain(['function'], unknownFunction(module, name, names) + toWrite, nearestValue(names))

    for (const parameter of signature.parameters) {
      if (!parameter.optional && !Object.hasOwn(given, parameter.name))
        complain(['arguments', parameter.name], `${name} needs the argument "${parameter.name}".`)
    }
    for (const [key, value] of Object.entries(given)) {
      const parameter = signature.parameters.find((known) => known.name === key)
      const [subject, is] = [`The argument "${key}"`, shapeOf(value)]
      if (!parameter)
        complain(
          ['arguments', key],
          unknownArgument(signature, key),
          nearestKey(signature.parameters.map((known) => known.name)),
        )
      else if (!holdsTemplate(value)) {
        const fault = value === null && parameter.optional ? undefined : misfit(parameter.shape, value, subject)
        if (fault) complain(['arguments', key], fault)
      } else if (!couldFit(is, parameter.shape)) {
        complain(
          ['arguments', key],
          `${subject} needs ${describeShape(parameter.shape)}, but this gives ${describeShape(is)}.`,
        )
      }
    }
  },
})
