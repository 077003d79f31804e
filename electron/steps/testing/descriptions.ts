import type { JsonObject } from '#shared/value.ts'

export function param(name: string, place: string, schema: JsonObject, more: JsonObject = {}): JsonObject {
  return { name, in: place, schema, ...more }
}

/** A description whose one operation is called `it`. */
export function described(operation: JsonObject, method = 'post', path = '/it'): JsonObject {
  return { openapi: '3.0.3', paths: { [path]: { [method]: { operationId: 'it', ...operation } } } }
}

const json = (schema: JsonObject): JsonObject => ({ content: { 'application/json': { schema } } })
const [TEXT, ORDER] = [{ type: 'string' }, { $ref: '#/components/schemas/Order' }]

export const SHOP = {
  openapi: '3.0.3',
  servers: [{ url: 'https://shop.example/api' }],
  paths: {
    '/orders': {
      get: {
        operationId: 'listOrders',
        summary: 'List orders',
        parameters: [
          param('state', 'query', { type: 'string', enum: ['open', 'closed'] }),
          param('cursor', 'query', TEXT),
        ],
        responses: { 200: json({ properties: { orders: { type: 'array', items: ORDER }, next_cursor: TEXT } }) },
      },
    },
    '/orders/{id}/notes': {
      parameters: [param('id', 'path', TEXT, { description: 'The order’s number.' })],
      post: {
        operationId: 'addNote',
        summary: 'Add a note to an order',
        parameters: [param('notify', 'query', { type: 'boolean' })],
        requestBody: {
          required: true,
          ...json({
            required: ['text'],
            properties: {
              text: TEXT,
              count: { type: 'integer' },
              urgent: { type: 'boolean' },
              tags: { type: 'array', items: TEXT },
            },
          }),
        },
        responses: { 201: json({ properties: { id: { type: 'integer' } } }) },
      },
    },
  },
  components: { schemas: { Order: { type: 'object', properties: { total: { type: 'number' }, parent: ORDER } } } },
}
