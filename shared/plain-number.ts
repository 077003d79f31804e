/**
 * The number that a text spells in the one ordinary way, as `150` and `-12.50` do. `007`, `+31`, `1e5` and more than
 * 15 digits before the point may be codes, and `1,200` may be either of two numbers.
 */
export function plainNumber(text: string): number | undefined {
  return /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/.test(text) ? Number(text) + 0 : undefined
}
