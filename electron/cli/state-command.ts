import type { Command } from 'commander'
import { stateLines } from '#shared/api/state.ts'
import { timestamp } from '#shared/moment.ts'
import { findTarget } from '../service/workflows/checking.ts'
import { print, printJson, say, table } from './output.ts'
import type { Session } from './session.ts'

export function addStateCommand(program: Command, session: Session): void {
  program
    .command('state')
    .description('show what a workflow keeps from one run to the next')
    .argument('<workflow>', 'a name or a file')
    .option('--forget [name]', 'clear all of it, or one value, conversation or step’s items')
    .action((named: string, { forget }: { forget?: string | true }) => {
      const { workspace, service } = session
      const target = findTarget(workspace, named)
      if (forget !== undefined) {
        service.states.forget(workspace, target, forget === true ? undefined : { name: forget })
        say(`/${target.name} has forgotten ${forget === true ? 'its state' : `"${forget}"`}.`)
      }
      const state = service.states.show(workspace, target)
      const rows = stateLines(state, JSON.stringify).map((line) => [
        line.kind,
        line.name,
        line.text,
        timestamp(line.updated),
      ])
      if (session.wantsJson) printJson(state)
      else if (rows.length > 0) print(table([['Kind', 'Name', 'Holds', 'Updated'], ...rows]))
      else if (forget === undefined) say(`/${target.name} keeps nothing yet.`)
    })
}
