import { messageOf, Refusal } from '../errors.ts'
import { anyOf, UNKNOWN } from '../schema/shape.ts'
import { pages as pagesSetting } from '../steps/pages.ts'
import { isObject, type Json, type JsonObject } from '../value.ts'
import type { Operation, OperationSummary } from './operation.ts'
import { guessPages } from './paging.ts'
import { bodyOf, isJsonType, parametersOf } from './parameters.ts'
import { RECIPE } from './recipe.ts'
import { listIn, objectIn, plainWords, resolved, textIn } from './references.ts'
import { readSchema, shapeOfSchema } from './schema.ts'

/** An OpenAPI 3 or Swagger 2 description. Only the operations that are asked for are read in full. */
export interface Description {
  operations: OperationSummary[]
  /** The address that it suggests, which may be relative to its own. */
  server?: string
  /** Throws a `Refusal` if that part of the description is broken. */
  read(summary: OperationSummary): Operation
}

const METHODS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options']

function serverIn({ servers, host, basePath, schemes }: JsonObject): string | undefined {
  if (textIn(host)) {
    const scheme = listIn(schemes).includes('http') && !listIn(schemes).includes('https') ? 'http' : 'https'
    return `${scheme}://${textIn(host)}${textIn(basePath)}`
  }
  const { url = basePath, variables } = objectIn(listIn(servers)[0])
  const usual = (whole: string, name: string): string => `${objectIn(objectIn(variables)[name]).default ?? whole}`
  return textIn(url).replace(/\{([^{}]+)\}/g, usual) || undefined
}

function summariesOf(document: JsonObject): OperationSummary[] {
  const taken = new Set<string>()
  return Object.entries(objectIn(document.paths)).flatMap(([path, given]) => {
    const item = path.startsWith('/') ? resolved(document, given) : {}
    return METHODS.filter((key) => isObject(item[key])).map((key) => {
      const { operationId, summary, description, tags, deprecated } = objectIn(item[key])
      const [method, named] = [key.toUpperCase(), textIn(operationId)]
      const id = named === '' || taken.has(named) ? `${method} ${path}` : named
      taken.add(id)
      const title = (plainWords(summary, 80) ?? plainWords(description, 80) ?? id).replace(/\.( [A-Z].*)?$/, '')
      return {
        id,
        method,
        path,
        title: deprecated === true ? `${title} (deprecated)` : title,
        tags: listIn(tags).join(' '),
      }
    })
  })
}

type Reply = Pick<Operation, 'accepts' | 'reply' | 'replyFault'> & { headers: string[] }

/** A fault here does not keep the operation from being called. */
function replyOf(document: JsonObject, { responses, produces = document.produces }: JsonObject): Reply {
  try {
    const all = objectIn(responses)
    const successes = Object.keys(all).filter((status) => status.startsWith('2'))
    const replies = successes.map((status) => resolved(document, all[status]))
    const contents = replies.flatMap(({ content, schema }): [string, Json | undefined][] =>
      schema === undefined
        ? Object.entries(objectIn(content)).map(([type, media]) => [type, objectIn(media).schema])
        : listIn(produces ?? ['application/json']).map((type) => [`${type}`, schema]),
    )
    const types = contents.map(([type]) => type).filter(isJsonType)
    const accepts = types.find((type) => type === 'application/json') ?? types[0]
    const schemas = contents
      .filter(([type]) => type === (accepts ?? '*/*'))
      .map(([, one]) => readSchema(document, one, false))
    const reply = schemas.some(({ format }) => format === 'binary') ? UNKNOWN : anyOf(schemas.map(shapeOfSchema))
    return { accepts, reply, headers: replies.flatMap(({ headers }) => Object.keys(objectIn(headers))) }
  } catch (error) {
    return { reply: UNKNOWN, replyFault: messageOf(error), headers: [] }
  }
}

function readOperation(document: JsonObject, summary: OperationSummary): Operation {
  const item = resolved(document, objectIn(document.paths)[summary.path])
  const written = objectIn(item[summary.method.toLowerCase()])
  const declared = [...listIn(item.parameters), ...listIn(written.parameters)].map((one) => resolved(document, one))
  // An operation's own parameter takes the place of its path's.
  const given = [...new Map(declared.map((one) => [`${one.in} ${one.name}`, one])).values()]
  const body = bodyOf(document, written, given)
  const parameters = parametersOf(document, summary.path, given, body !== undefined)
  const { headers, ...reply } = replyOf(document, written)
  const told = pagesSetting.schema.safeParse(written['x-pages']).data
  const guessed = summary.method === 'GET' ? guessPages(parameters, reply.reply, headers) : undefined
  return {
    ...summary,
    description: plainWords(written.description, 300),
    parameters,
    body,
    ...reply,
    pages: told?.type === 'first' ? undefined : (told ?? guessed),
    server: serverIn({ servers: written.servers ?? item.servers ?? [] }),
    recipe: RECIPE.optional().parse(written['x-stepwell']),
  }
}

/** Takes the data of a description's file. Its refusals call that "it". */
export function readDescription(document: Json): Description {
  if (!isObject(document) || !/^[23](\.|$)/.test(`${document.openapi ?? document.swagger}`))
    throw new Refusal('It is neither OpenAPI 3 nor Swagger 2. Give the JSON or YAML file, and not a page about it.')
  const operations = summariesOf(document)
  if (operations.length === 0) throw new Refusal('It has no operations under "paths". Give the whole description.')
  return { operations, server: serverIn(document), read: (summary) => readOperation(document, summary) }
}
