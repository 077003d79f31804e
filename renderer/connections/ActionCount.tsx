import { RefreshCw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Failure as FailureData, toFailure } from '#shared/errors.ts'
import { isAddress } from '#shared/openapi/operation.ts'
import { counted } from '#shared/wording.ts'
import { announce, call, useCall } from '../core/api.ts'
import { currentWorkspace, useWorkspace } from '../core/location.ts'
import { Failure } from '../runs/Failure.tsx'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

export async function refreshActions(name: string, ifMissing = false): Promise<void> {
  await call('connections.refresh', { workspace: currentWorkspace(), name, ifMissing })
  announce({ topic: 'workflows' })
}

/** What a connection's description holds. One that is at an address can be fetched again. */
export function ActionCount({ name, openapi = '' }: { name: string; openapi?: string }): ReactNode {
  const [found] = useCall('connections.actions', { workspace: useWorkspace(), name }, 'workflows').data ?? []
  const [{ isBusy, isFresh, failure }, setState] = useState<{ isBusy?: true; isFresh?: true; failure?: FailureData }>(
    {},
  )
  if (!found) return null

  function refresh(): void {
    if (isBusy) return
    setState({ isBusy: true })
    refreshActions(name).then(
      () => setState({ isFresh: true }),
      (error) => setState({ failure: toFailure(error) }),
    )
  }
  const count = `${counted(found.operations.length, 'action')}${isFresh ? ', fetched just now' : ''}`
  const button = isAddress(openapi) && (
    <Button look={found.fault ? undefined : 'quiet'} icon={RefreshCw} onClick={refresh}>
      {isBusy ? 'Fetching…' : found.isUnfetched ? 'Fetch it' : 'Fetch again'}
    </Button>
  )
  return (
    <>
      {found.fault ? (
        <Notice tone={found.isUnfetched ? 'warning' : 'error'} action={button}>
          {found.isUnfetched ? `Its description has not been fetched yet from \`${openapi}\`.` : found.fault}
        </Notice>
      ) : (
        <div className="row">
          <p className="muted grow" role="status">
            {count}
          </p>
          {button}
        </div>
      )}
      {failure && <Failure failure={failure} />}
    </>
  )
}
