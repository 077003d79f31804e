import type { Command } from 'commander'
import { stateLines } from '#shared/api/state.ts'
import { Refusal } from '#shared/errors.ts'
import { timestamp } from '#shared/moment.ts'
import { findTarget } from '../service/workflows/checking.ts'
import { print, printJson, say, table } from './output.ts'
import type { Session } from './session.ts'

export function addStateCommand(program: Command, session: Session): void {
  program
    .command('state')
    .description('show what a workflow keeps from one run to the next')
    .argument('<workflow>', 'a name or a file')
    .option('--memory <key>', 'print the conversation that is kept under that key')
    .option('--forget [name]', 'clear all of it, or one value, conversation or step’s items')
    .action((named: string, { forget, memory }: { forget?: string | true; memory?: string }) => {
      const { workspace, service } = session
      const target = findTarget(workspace, named)
      if (service.clusters.isSet(workspace))
        say('This is the state of runs on this machine. The cluster keeps its own.')
      if (forget !== undefined) {
        service.states.forget(workspace, target, forget === true ? undefined : { name: forget })
        say(`/${target.name} has forgotten ${forget === true ? 'its state' : `"${forget}"`}.`)
      }
      if (memory !== undefined) {
        const messages = service.states.conversation(workspace, target, memory)
        if (messages.length === 0) throw new Refusal(`/${target.name} keeps no conversation under "${memory}".`)
        if (session.wantsJson) printJson(messages)
        else print(messages.map(({ role, content }) => `[${role}]\n${content}`).join('\n\n'))
        return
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
