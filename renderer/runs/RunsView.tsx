import type { ReactNode } from 'react'
import { Receipt, type ReceiptSlots } from './Receipt.tsx'
import { RunsPage } from './RunsPage.tsx'

export function RunsView(slots: ReceiptSlots): ReactNode {
  return <RunsPage receipt={(run) => <Receipt {...slots} shown={run} />} />
}
