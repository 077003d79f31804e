import { z } from 'zod'
import { anyValue, keysAndValues } from '../schema/schemas.ts'

/**
 * An operation's `x-stepwell`, for where what a person gives and gets is not what the API takes and gives. Its values
 * are templates. They read `args`, `body`, the names under `let` and `look_up`, and in `give` the `reply`.
 */
export const RECIPE = z.strictObject({
  /** A POST that changes nothing. */
  reads: z.boolean().optional(),
  /** The arguments that narrow a list down, such as `name` or `body.filter`. None may be given as empty. */
  filters: z.array(z.string()).optional(),
  /** Each is worked out when it is first read. */
  let: keysAndValues.optional(),
  /** Addresses to GET first, in this order. */
  look_up: z.record(z.string(), z.string()).optional(),
  /** Nothing is sent if this gives true, and `reply` is null. */
  skip_if: z.string().optional(),
  /** What takes the place of the usual address, or of the usual body. */
  send: z
    .strictObject({ url: z.string(), query: anyValue, json: anyValue, form: anyValue, related: anyValue })
    .partial()
    .optional(),
  /** The step's result. With `x-pages`, `reply` is the list of the items. */
  give: anyValue.optional(),
})

export type Recipe = z.output<typeof RECIPE>
