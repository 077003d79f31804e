import type { Shape } from '../schema/shape.ts'
import type { EveryPage } from '../steps/pages.ts'
import type { Recipe } from './recipe.ts'
import type { Schema } from './schema.ts'

/** Enough to find an operation by. `id` is its `operationId`, or else such as `GET /orders`. */
export type OperationSummary = { id: string; method: string; path: string; title: string; tags: string }

/** How a list or a record is written out. `json` is for a parameter that has `content`. */
export type Style = { style: string; explode: boolean }

export type OperationParameter = Style & {
  /** Its key in a step's `arguments`: its name, unless another has that. */
  key: string
  name: string
  in: 'path' | 'query' | 'header' | 'cookie'
  isRequired: boolean
  /** Its slashes are sent as they are. */
  keepsSlashes: boolean
  schema: Schema
}

export type OperationBody = {
  kind: 'json' | 'form' | 'multipart' | 'raw'
  mediaType: string
  isRequired: boolean
  schema: Schema
  /** Of those fields of a form that name one. */
  styles: Record<string, Style>
}

export type Operation = OperationSummary & {
  description?: string
  parameters: OperationParameter[]
  body?: OperationBody
  /** The media type of its reply, if that is JSON. */
  accepts?: string
  reply: Shape
  /** Why the reply's shape is unknown. */
  replyFault?: string
  /** How it seems to give its pages. Left out if nothing says that it has any. */
  pages?: EveryPage
  /** Set where it is served at another address than the rest. */
  server?: string
  recipe?: Recipe
}

/** What the check knows of an operation. `known` has the ids that are near a wrong one. */
export type OperationEntry =
  | { operation: Operation; fault?: never }
  | { operation?: never; fault: string; at: 'connection' | 'operation'; known?: string[]; isUnfetched?: true }

/** No connection has a colon in its name. */
export function operationKey(connection: unknown, operation: unknown): string {
  return `${connection}:${operation}`
}

export function splitOperationKey(key: string): [connection: string, operation: string] {
  const [connection = '', ...rest] = key.split(':')
  return [connection, rest.join(':')]
}

export function isAddress(openapi: string): boolean {
  return /^https?:\/\//i.test(openapi)
}

/** All that a step's `arguments` may hold, as one record. */
export function argumentsSchema({ parameters, body }: Operation): Schema {
  const all = [...parameters, ...(body ? [{ ...body, key: 'body' }] : [])]
  return {
    type: 'object',
    properties: Object.fromEntries(all.map(({ key, schema }) => [key, schema])),
    required: all.flatMap(({ key, isRequired }) => (isRequired ? key : [])),
    additionalProperties: false,
  }
}
