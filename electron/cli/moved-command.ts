import type { Command } from 'commander'
import { printJson, say } from './output.ts'
import type { Session } from './session.ts'

export function addMovedCommand(program: Command, session: Session): void {
  program
    .command('moved-from')
    .description('bring a workspace’s runs, workers and secrets here, after a move to another disk')
    .argument('<folder>', 'where it was')
    .action((former: string) => {
      const { workspace, service } = session
      service.locator.takeOver(former, workspace)
      if (session.wantsJson) printJson({ workspace })
      say(`All that Stepwell kept of ${former} now belongs to ${workspace}.`)
    })
}
