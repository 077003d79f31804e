import { LIMITS } from '../../limits.ts'
import type { StepType } from '../../steps/registry.ts'
import { isGroup } from '../../steps/traits.ts'
import { suggestion } from '../../wording.ts'

export interface Nestable {
  id: string
  type: StepType | undefined
  parent?: string
}

export interface Nesting<S> {
  /** The group that each member is directly in. */
  groups: Map<S, S>
  /** Why a step's `parent` cannot be. Such a step counts as being in no group. */
  faults: Map<S, string>
}

/** Which steps are in which groups. Whatever the file says, the result is a tree. */
export function nestingOf<S extends Nestable>(steps: readonly S[]): Nesting<S> {
  const [groups, faults] = [new Map<S, S>(), new Map<S, string>()]
  const members = steps.filter(({ parent }) => parent !== undefined)
  const byId = new Map(members.length > 0 ? steps.toReversed().map((step) => [step.id, step]) : [])
  const holdsSteps = ({ type }: S): boolean => type !== undefined && isGroup({ type })
  const around = (step: S): S[] => {
    const found: S[] = []
    for (let group = groups.get(step); group; group = groups.get(group)) found.push(group)
    return found
  }

  for (const step of members) {
    const { parent = '' } = step
    const group = byId.get(parent)
    if (!group) {
      const ids = steps.filter(holdsSteps).map(({ id }) => id)
      faults.set(step, `There is no group "${parent}".${suggestion(parent, ids)}`)
    } else if (!holdsSteps(group))
      faults.set(step, `"${parent}" is not a group, so no step can be inside it. Link them, or name a group.`)
    else if (group === step) faults.set(step, 'A group cannot be inside itself. Remove its "parent".')
    else if (holdsSteps(step) && around(group).includes(step))
      faults.set(step, `"${parent}" is inside "${step.id}", so it cannot be around it too. Remove one "parent".`)
    else groups.set(step, group)
  }
  for (const step of members) {
    if (around(step).length <= LIMITS.groupDepth) continue
    groups.delete(step)
    faults.set(step, `Groups can be nested ${LIMITS.groupDepth} deep at most.`)
  }
  return { groups, faults }
}
