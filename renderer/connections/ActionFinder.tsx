import { type ReactNode, useEffect, useMemo } from 'react'
import type { AppListing, ConnectionActions } from '#shared/api/connections.ts'
import type { OperationSummary } from '#shared/openapi/operation.ts'
import { action } from '#shared/steps/action.ts'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { type Findable, Finder } from '../ui/Finder.tsx'
import { StepTile } from '../ui/StepTile.tsx'
import { iconOf, useApps } from './apps.ts'
import { addConnection } from './ConnectionDialog.tsx'

export type ChosenAction = OperationSummary & { connection: string }

function tileOf(app: AppListing | undefined): ReactNode {
  if (!app) return <StepTile definition={action} />
  const Icon = iconOf(app)
  return (
    <span className="tile" data-group={4}>
      <Icon />
    </span>
  )
}

interface ActionFinderProps {
  label: string
  /** Left out, the actions of all are found. */
  connection?: string
  /** Other things to find. With these, an action is listed only once something is typed. */
  before?: Findable[]
  onChoose(action: ChosenAction): void
  onClose(): void
}

/** Searched until today's list has come. */
const lastListed = new Map<string, ConnectionActions[]>()

/** Finds the connections' operations by their words. */
export function ActionFinder({ label, connection, before, onChoose, onClose }: ActionFinderProps): ReactNode {
  const workspace = useWorkspace()
  const { data: fresh, error } = useCall('connections.actions', { workspace, name: connection }, 'workflows')
  const key = `${workspace}\n${connection}`
  const data = fresh ?? lastListed.get(key)
  useEffect(() => void (fresh && lastListed.set(key, fresh)), [key, fresh])
  const apps = useApps()
  const entries = useMemo(() => {
    const all = (data ?? []).flatMap(({ name, operations }) => operations.map((one) => ({ ...one, connection: name })))
    // Among very many, the one with the fewest other words is the likeliest.
    if (all.length > 100) all.sort((a, b) => a.title.length - b.title.length)
    const found = all.map((one): Findable => {
      const app = apps?.find(({ connections }) => connections.includes(one.connection))
      const about = [
        !connection && one.connection !== app?.name && one.connection,
        app?.title ?? `${one.method} ${one.path}`,
      ]
      return {
        key: `${one.connection} ${one.id}`,
        label: one.title,
        detail: about.filter(Boolean).join(' · '),
        icon: tileOf(app),
        words: `${one.connection} ${one.title} ${one.id} ${one.tags}`,
        isMinor: before !== undefined,
        choose: () => onChoose(one),
      }
    })
    const unconnected = connection ? [] : (apps ?? []).filter(({ connections }) => connections.length === 0)
    const offered = unconnected.flatMap((app) =>
      app.operations.map(
        (one): Findable => ({
          key: `app ${app.name} ${one.id}`,
          label: one.title,
          detail: `${app.title} · Not connected yet`,
          icon: tileOf(app),
          words: `${app.title} ${one.title} ${one.tags}`,
          isMinor: before !== undefined,
          choose: () => addConnection('api', (name) => onChoose({ ...one, connection: name }), { app: app.name }),
        }),
      ),
    )
    return [...(before ?? []), ...found, ...offered]
  }, [apps, data, connection, before, onChoose])
  const note = error ?? (data ? data.find(({ fault }) => fault)?.fault : 'Reading the actions…')
  return (
    <Finder label={label} entries={entries} onClose={onClose}>
      {!before && note && <p className="muted">{note}</p>}
    </Finder>
  )
}

export function findAction(onChoose: (action: ChosenAction) => void, connection?: string): void {
  const label = connection ? `Find an action of ${connection}` : 'Find an action'
  openDialog((close) => (
    <Dialog title={label} size="medium" onClose={close}>
      <ActionFinder label={label} connection={connection} onChoose={onChoose} onClose={close} />
    </Dialog>
  ))
}
