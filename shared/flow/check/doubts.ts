import type { Expression } from '../../expr/expression.ts'
import { plainRead, spell } from '../../expr/reads.ts'
import { replacePath } from '../../expr/respelling.ts'
import type { Syntax } from '../../expr/syntax.ts'
import { itemOf, type Shape, shapeAt } from '../../schema/shape.ts'
import { askToType, type Untyped, untypedDateIn, untypedIn } from '../../schema/untyped.ts'
import type { KeyPath } from '../../value.ts'
import { firstItemAt, readsOnlyFirst } from '../graph/repeated-list.ts'
import { type ShapeOfPath, shapeOfSyntax, withVariable } from '../shapes/computed.ts'
import { type Place, readerAt, shapeReaching } from '../shapes/shapes.ts'
import { nearestField, rewrite } from './expression-fixes.ts'
import type { Mend } from './fixes.ts'

// What looks wrong by the shapes that are only inferred. A run may prove it right, so these are warnings.

export type Doubt = { message: string; mend?: Mend }

const NUMERIC = ['_+_', '_-_', '_*_', '_/_', '_%_', '_<_', '_<=_', '_>_', '_>=_', '_==_', '_!=_']
const ORDERING = ['sum', 'min', 'max', 'sort']
const DATING = ['day', 'formatTime']

/** A plain number counts as one by itself, but for where text would do as well. */
function untypedUses(name: string, target: Shape, [left, right]: Shape[]): Doubt[] {
  const [a, b] = [left && untypedIn(left), right && untypedIn(right)]
  const notPlain = (column: Untyped | undefined): Doubt[] =>
    column?.odd ? [askToType(column, `"${column.odd}" in it does not count as a number`)] : []
  if (ORDERING.includes(name)) return notPlain(untypedIn(itemOf(target)))
  if (!NUMERIC.includes(name)) return []
  if (name === '_+_' && a && b) return [a, b].map((column) => askToType(column, '+ cannot add it'))
  const isNumber = (shape: Shape | undefined): boolean => shape?.kind === 'number' || (!!shape && !!untypedIn(shape))
  return [...(isNumber(right) ? notPlain(a) : []), ...(isNumber(left) ? notPlain(b) : [])]
}

export function doubtsAbout({ syntax: root, reads }: Expression, place: Place): Doubt[] {
  const found: (Doubt & { key?: unknown })[] = []
  const tested = new Set<unknown>(reads.flatMap(({ path, tested }) => (tested ? path.slice(-1) : [])))

  function doubtPath(path: KeyPath, variables: ReadonlyMap<unknown, Shape>): void {
    const variable = variables.get(path[0])
    const shape = variable ? shapeAt(variable, path.slice(1)) : shapeReaching(place, path)
    if (shape.kind !== 'absent' || !(variable || shape.isInferred)) return
    const depth = shape.depth + (variable ? 1 : 0)
    const key = path[depth]
    const message =
      path[0] === 'state' && depth === 1 && !variable
        ? `No step here remembers "${key}", so it is null.`
        : `${spell(path.slice(0, depth))} seems to have no "${key}".`
    const holder = variable ? shapeAt(variable, path.slice(1, depth)) : shapeReaching(place, path.slice(0, depth))
    found.push({ key, message: `${message}${shape.hint}`, mend: nearestField(path.slice(0, depth + 1), holder) })
  }

  function visit(syntax: Syntax | undefined, read: ShapeOfPath, variables: ReadonlyMap<unknown, Shape>): void {
    const plain = plainRead(syntax)
    const visitAll = (parts: (Syntax | undefined)[]): void => {
      for (const part of parts) visit(part, read, variables)
    }
    const kind = syntax?.exprKind
    if (plain?.tested) tested.add(plain.path.at(-1))
    else if (plain) doubtPath(plain.path, variables)
    else if (kind?.case === 'selectExpr') visitAll([kind.value.operand])
    else if (kind?.case === 'listExpr') visitAll(kind.value.elements)
    else if (kind?.case === 'structExpr') visitAll(kind.value.entries.map(({ value }) => value))
    else if (kind?.case === 'callExpr') {
      const { function: name, target, args } = kind.value
      const dates = DATING.includes(name) && untypedDateIn(shapeOfSyntax(args[0], read))
      if (dates) found.push(askToType(dates, 'its days are not known', 'date'))
      if ([...NUMERIC, ...ORDERING].includes(name))
        found.push(
          ...untypedUses(
            name,
            shapeOfSyntax(target, read),
            args.map((part) => shapeOfSyntax(part, read)),
          ),
        )
      visitAll([target, ...args])
    } else if (kind?.case === 'comprehensionExpr') {
      const { iterRange, iterVar, loopStep } = kind.value
      const item = itemOf(shapeOfSyntax(iterRange, read))
      visitAll([iterRange])
      visit(loopStep, withVariable(read, iterVar, item), new Map(variables).set(iterVar, item))
    }
  }

  visit(root, readerAt(place), new Map())
  const paths = reads.map(({ path }) => path)
  const first = paths.some((path) => path.includes(0)) && firstItemAt(place)
  if (first && readsOnlyFirst(paths, first))
    found.push({
      message: 'This reads the first item of the list, for every item.',
      mend: rewrite('Read each item’s own', (source) => replacePath(source, first, 'item')),
    })
  return found.filter(({ key }) => key === undefined || !tested.has(key))
}
