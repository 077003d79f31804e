import type { Chip } from '../expr/chips.ts'
import { compile } from '../expr/expression.ts'
import { expressionPart } from '../expr/labels.ts'
import { resolve, type Site } from '../flow/check/expressions.ts'
import { excerpt } from '../wording.ts'
import { fieldAt, titlesAt } from './data-fields.ts'

/** How an expression is drawn in a field. */
export interface ChipLook {
  /** A `formula` is any expression but one field. What is `gone` reads something that is not there. */
  kind: 'field' | 'formula' | 'gone'
  isOneField: boolean
  label: string
  /** Its format and its fallback, in a word or two. */
  note: string
  /** Its sample, or what is wrong. */
  tip: string
}

function noteOf({ format, fallback }: Chip): string {
  const look = format?.kind === 'date' ? format.pattern : format?.kind === 'decimals' && (0).toFixed(format.places)
  return [look, fallback !== undefined && `or “${excerpt(`${fallback}`, 16)}”`].filter(Boolean).join(', ')
}

/** Undefined for what does not parse, which is shown as it is. */
export function chipLook(source: string, site: Site): ChipLook | undefined {
  let reads: ReturnType<typeof compile>['reads']
  try {
    reads = compile(source.trim()).reads
  } catch {
    return undefined
  }
  const { label, chip } = expressionPart(source, titlesAt(site))
  const field = chip && fieldAt(site, chip.path)
  const isGone =
    (chip !== undefined && !field && chip.fallback === undefined) ||
    reads.some((read) => typeof resolve(read, site) === 'string')
  return {
    kind: isGone ? 'gone' : chip ? 'field' : 'formula',
    isOneField: chip !== undefined,
    label: chip ? label : excerpt(label, 80),
    note: chip ? noteOf(chip) : '',
    tip: isGone ? 'This is not there to be read.' : (field?.sample ?? source.trim()),
  }
}

/** Each look is worked out once, since every key draws all the chips of its field. */
export function chipLooks(site: Site): (source: string) => ChipLook | undefined {
  const known = new Map<string, ChipLook | undefined>()
  return (source) => {
    if (!known.has(source)) known.set(source, chipLook(source, site))
    return known.get(source)
  }
}
