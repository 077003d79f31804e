import { type CelFunc, CelScalar, celFunc } from '@bufbuild/cel'
import { base64Decode, base64Encode } from '@bufbuild/protobuf/wire'
import { parseJson } from '../value.ts'
import { fromCel, toCel } from './cel-values.ts'

const { BYTES, DYN, STRING } = CelScalar

export const encodingFunctions: CelFunc[] = [
  celFunc('base64.encode', [BYTES], STRING, (bytes) => base64Encode(bytes)),
  celFunc('base64.encode', [STRING], STRING, (text) => base64Encode(new TextEncoder().encode(text))),
  celFunc('base64.decode', [STRING], BYTES, base64Decode),
  celFunc('toJson', [DYN], STRING, (value) => JSON.stringify(fromCel(value))),
  celFunc('fromJson', [STRING], DYN, (text) => toCel(parseJson(text))),
]
