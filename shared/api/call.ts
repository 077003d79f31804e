import { z } from 'zod'

export interface Call<Input extends z.ZodType, Output> {
  input: Input
  /** Never set: it only carries the type. */
  output?: [Output]
}

/** Declares a call: the type of its answer, and then the shape that the main process holds its input to. */
export function gives<Output>(): <S extends z.ZodRawShape>(shape: S) => Call<z.ZodObject<S, z.core.$strict>, Output> {
  return (shape) => ({ input: z.strictObject(shape) })
}

export const text = z.string()
export const workspace = text
export const workflow = { workspace, name: text }
export const run = text
