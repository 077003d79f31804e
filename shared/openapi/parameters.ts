import { type JsonObject, mapValues, own } from '../value.ts'
import type { OperationBody, OperationParameter, Style } from './operation.ts'
import { listIn, objectIn, plainWords, resolved, textIn } from './references.ts'
import { readSchema, type Schema } from './schema.ts'

// An operation's parameters and body, from either version of the format.

const PLACES = ['path', 'query', 'header', 'cookie'] as const
/** The specification says to pass over parameters with these names. */
const NO_PARAMETER = /^(accept|content-type|authorization)$/i
const SWAGGER_STYLES = { ssv: 'spaceDelimited', tsv: 'tabDelimited', pipes: 'pipeDelimited' }

export function isJsonType(mediaType: string): boolean {
  return /^[^;]*[/+]json\s*(;|$)/i.test(mediaType)
}

function styleOf(document: JsonObject, part: JsonObject): Style {
  const usual = part.in === 'path' || part.in === 'header' ? 'simple' : 'form'
  if (document.swagger !== undefined) {
    const format = textIn(part.collectionFormat)
    return { style: own(SWAGGER_STYLES, format) ?? usual, explode: format === 'multi' }
  }
  if (Object.keys(objectIn(part.content)).some(isJsonType)) return { style: 'json', explode: false }
  const style = textIn(part.style) || usual
  return { style, explode: typeof part.explode === 'boolean' ? part.explode : style === 'form' }
}

/** In Swagger 2 a parameter is its own schema. */
function schemaOf(document: JsonObject, part: JsonObject): Schema {
  const written = part.schema ?? objectIn(Object.values(objectIn(part.content))[0]).schema
  const schema = readSchema(document, written ?? part, true)
  const description = plainWords(part.description, 300) ?? schema.description
  return { ...schema, ...(description && { description }) }
}

export function parametersOf(
  document: JsonObject,
  path: string,
  declared: JsonObject[],
  hasBody: boolean,
): OperationParameter[] {
  const inPath = new Set(Array.from(path.matchAll(/\{([^{}]+)\}/g), ([, name = '']) => name))
  const ofPath = Array.from(
    inPath,
    (name): JsonObject => declared.find((one) => one.in === 'path' && one.name === name) ?? { name, in: 'path' },
  )
  const taken = new Set(hasBody ? ['body'] : [])
  return [...ofPath, ...declared.filter((one) => one.in !== 'path')].flatMap((part) => {
    const [name, place] = [textIn(part.name), PLACES.find((one) => one === part.in)]
    if (!place || name === '' || (place === 'header' && NO_PARAMETER.test(name))) return []
    const key = taken.has(name) ? `${place}_${name}` : name
    taken.add(key)
    return {
      key,
      name,
      in: place,
      isRequired: place === 'path' || part.required === true,
      keepsSlashes: part.allowReserved === true || part['x-multi-segment'] === true,
      ...styleOf(document, part),
      schema: schemaOf(document, part),
    }
  })
}

function kindOf(mediaType: string): OperationBody['kind'] {
  if (isJsonType(mediaType)) return 'json'
  if (/^multipart\/form-data/i.test(mediaType)) return 'multipart'
  return /^application\/x-www-form-urlencoded/i.test(mediaType) ? 'form' : 'raw'
}

/** Of several ways to send a body, the one that keeps the most of its types. */
function bestOf(mediaTypes: string[]): string | undefined {
  const ofKind = ['json', 'multipart', 'form', 'raw'].flatMap((kind) =>
    mediaTypes.filter((one) => kindOf(one) === kind),
  )
  return ofKind.find((one) => one === 'application/json') ?? ofKind[0]
}

function bodyIn(mediaType: string, schema: Schema, isRequired: boolean, styles = {}): OperationBody {
  const isRecord = schema.type === 'object' || schema.type === 'array'
  const kind = mediaType.includes('*') && (isRecord || isJsonType(mediaType)) ? 'json' : kindOf(mediaType)
  // XML is taken as a text that is ready to send.
  if (kind === 'raw') {
    const format = /^text\/|xml/i.test(mediaType) ? schema.format : 'binary'
    return { kind, mediaType, isRequired, styles, schema: { type: 'string', format, description: schema.description } }
  }
  return {
    kind,
    mediaType: mediaType.includes('*') ? 'application/json' : mediaType,
    isRequired,
    styles,
    schema: kind === 'json' || schema.anyOf ? schema : { ...schema, type: 'object' },
  }
}

function swaggerBody(document: JsonObject, operation: JsonObject, declared: JsonObject[]): OperationBody | undefined {
  const consumes = listIn(operation.consumes ?? document.consumes).map(String)
  const body = declared.find((one) => one.in === 'body')
  if (body) {
    const schema = schemaOf(document, body)
    // Many leave a body optional that has properties which are not.
    const isRequired = body.required === true || (body.required === undefined && Boolean(schema.required?.length))
    return bodyIn(bestOf(consumes) ?? 'application/json', schema, isRequired)
  }
  const fields = Object.fromEntries(
    declared.filter((one) => one.in === 'formData').map((one) => [textIn(one.name), one]),
  )
  if (Object.keys(fields).length === 0) return undefined
  const required = Object.keys(fields).filter((name) => fields[name]?.required === true)
  const isMultipart =
    Object.values(fields).some(({ type }) => type === 'file') || consumes.map(kindOf).includes('multipart')
  return bodyIn(
    isMultipart ? 'multipart/form-data' : 'application/x-www-form-urlencoded',
    { type: 'object', properties: mapValues(fields, (field) => schemaOf(document, field)), required },
    required.length > 0,
    mapValues(fields, (field) => styleOf(document, field)),
  )
}

export function bodyOf(document: JsonObject, operation: JsonObject, declared: JsonObject[]): OperationBody | undefined {
  if (document.swagger !== undefined) return swaggerBody(document, operation, declared)
  const { content, required } = resolved(document, operation.requestBody)
  const mediaType = bestOf(Object.keys(objectIn(content)))
  if (mediaType === undefined) return undefined
  const { schema, encoding } = objectIn(objectIn(content)[mediaType])
  const styles = Object.entries(objectIn(encoding)).flatMap(([name, given]) => {
    const part = objectIn(given)
    if ((part.style ?? part.explode) !== undefined) return [[name, styleOf(document, part)]]
    return isJsonType(textIn(part.contentType)) ? [[name, { style: 'json', explode: false }]] : []
  })
  return bodyIn(mediaType, readSchema(document, schema, true), required === true, Object.fromEntries(styles))
}
