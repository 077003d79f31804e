import {
  BASIC_COMPONENTS,
  BASIC_FUNCTIONS,
  Catalog,
  createFunctionImplementation,
  DynamicValueSchema,
  EmailApi,
  EmailImplementation,
  FormatDateApi,
  FormatDateImplementation,
  LengthApi,
  NumericApi,
  OpenUrlApi,
  RegexApi,
  RequiredApi,
  RequiredImplementation,
} from '@a2ui/web_core/v0_9'
import { RE2JS } from 're2js'
import { CATALOG_ID } from './form.ts'
import { readNumber } from './numbers.ts'

/** Throws on a pattern that RE2 cannot read. In return, no pattern can hang the engine. */
export function matches(pattern: string, text: string): boolean {
  return RE2JS.compile(RE2JS.translateRegExp(pattern)).test(text)
}

function isWithin(size: number | undefined, { min = -Infinity, max = Infinity }): boolean {
  return size !== undefined && size >= min && size <= max
}

// The library's checks throw on an empty field or a value of another type, which spoils any `or` around them.
const anyValue = { value: DynamicValueSchema.nullable() }

const ownFunctions = [
  createFunctionImplementation(RequiredApi, ({ value }, context) =>
    Boolean(RequiredImplementation.execute({ value: typeof value === 'string' ? value.trim() : value }, context)),
  ),
  createFunctionImplementation({ ...EmailApi, schema: EmailApi.schema.extend(anyValue) }, (args, context) =>
    Boolean(EmailImplementation.execute(args, context)),
  ),
  createFunctionImplementation({ ...RegexApi, schema: RegexApi.schema.extend(anyValue) }, ({ value, pattern }) =>
    matches(pattern, String(value ?? '')),
  ),
  createFunctionImplementation({ ...NumericApi, schema: NumericApi.schema.extend(anyValue) }, ({ value, ...range }) =>
    isWithin(readNumber(value), range),
  ),
  createFunctionImplementation({ ...LengthApi, schema: LengthApi.schema.extend(anyValue) }, ({ value, ...range }) =>
    isWithin((Array.isArray(value) ? value : [...String(value ?? '')]).length, range),
  ),
  // The library would read the "a" of a quoted 'at' as AM or PM.
  createFunctionImplementation(FormatDateApi, ({ value, format }, context) => {
    const formatted = (piece: string): unknown => FormatDateImplementation.execute({ value, format: piece }, context)
    const pieces = value ? String(format).split("'") : []
    return pieces.map((piece, index) => (index % 2 === 1 || piece === '' ? piece : formatted(piece))).join('')
  }),
  // Reading a form opens nothing. The window draws a button with this action as a link.
  createFunctionImplementation(OpenUrlApi, () => undefined),
]

/** A2UI's basic catalog without its web components. Of two functions with one name, the later counts. */
export const catalog = new Catalog(CATALOG_ID, '0.9', BASIC_COMPONENTS, [...BASIC_FUNCTIONS, ...ownFunctions])
