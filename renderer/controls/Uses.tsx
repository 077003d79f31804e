import type { ReactNode } from 'react'
import type { Use } from '#shared/api/versions.ts'
import type { NamedKind } from '#shared/references.ts'
import { allOf, listed } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Notice } from '../ui/Notice.tsx'

const ONCE_DELETED: Partial<Record<Use['by'], string>> = {
  workflow: 'What needs it will not run until that is changed.',
  worker: 'A worker with nothing to run is switched off.',
}

export function usersOf(uses: Use[]): string[] {
  return Array.from(
    Map.groupBy(uses, ({ by }) => by),
    ([by, all]) => {
      const names = all.map(({ name }) => (by === 'workflow' ? `/${name}` : name))
      return by === 'settings' ? 'your settings' : `the ${by}${all.length > 1 ? 's' : ''} ${listed(names)}`
    },
  )
}

/** For the dialogs that rename and delete something: what names it, and what becomes of that. */
export function Uses({
  kind,
  name,
  change,
}: {
  kind: NamedKind
  name: string
  change: 'rename' | 'delete'
}): ReactNode {
  const { data: uses = [], error } = useCall('workspaces.uses', { workspace: useWorkspace(), kind, name })
  if (error) return <Notice tone="error">{error}</Notice>
  if (uses.length === 0) return null
  const usedBy = `It is used by ${allOf(usersOf(uses))}.`
  if (change === 'rename') return <Notice>{usedBy} The name is changed there too.</Notice>
  const outcomes = uses.flatMap(({ by }) => (by === 'worker' && kind !== 'workflows' ? [] : (ONCE_DELETED[by] ?? [])))
  return <Notice tone="warning">{[usedBy, ...new Set(outcomes)].join(' ')}</Notice>
}
