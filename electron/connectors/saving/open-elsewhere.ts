import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const PATIENCE_MS = 10_000
const NAP_MS = 100

/** The program that has a workbook open, by the file that it keeps beside it meanwhile. */
function holderOf(file: string): { program: string; mark: string } | undefined {
  const name = path.basename(file)
  return [
    { program: 'Excel', mark: `~$${name}` },
    { program: 'LibreOffice', mark: `.~lock.${name}#` },
  ].find(({ mark }) => fs.existsSync(path.join(path.dirname(file), mark)))
}

/** The system may well allow the write, but that program's next save would undo it. */
export function refuseIfOpen(file: string): void {
  const holder = holderOf(file)
  if (holder)
    throw new Error(
      `${holder.program} has it open. Close it there, and try again. If it is closed already, delete ${holder.mark}, which was left beside it`,
    )
}

export async function waitUntilClosed(file: string, isCalledOff: () => boolean): Promise<void> {
  const end = Date.now() + PATIENCE_MS
  while (holderOf(file) && Date.now() < end && !isCalledOff()) await sleep(NAP_MS)
  refuseIfOpen(file)
}
