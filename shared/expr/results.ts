import { type CelFunc, type CelMap, CelScalar, type CelValue, celFunc, isCelMap, mapType } from '@bufbuild/cel'

const { DYN, STRING } = CelScalar
const STEP = mapType(DYN, DYN)

function resultOf(step: CelMap, key?: string): CelValue {
  const [data, text] = [step.get('data'), step.get('text')]
  if (text === undefined) throw new Error('resultOf needs a step, such as steps.order')
  if (key !== undefined && isCelMap(data) && data.has(key)) return data.get(key) ?? null
  return data ?? text
}

/** A step's data, or its text where that is null. With a key, what the data holds under it, if it has that key. */
export const resultFunctions: CelFunc[] = [
  celFunc('resultOf', [STEP], DYN, (step) => resultOf(step)),
  celFunc('resultOf', [STEP, STRING], DYN, resultOf),
]
