import { NUMBER, recordOf, type Shape, STRING } from '../schema/shape.ts'

export const FILE: Shape = recordOf({ name: STRING, type: STRING, size: NUMBER, $file: STRING })
