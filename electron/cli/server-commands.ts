import type { Command } from 'commander'
import { apiToken, renewToken } from '../server/token.ts'
import { print, printJson } from './output.ts'
import { type RuleOptions, rulesFrom, withRuleOptions } from './rule-options.ts'
import { untilAskedToEnd } from './serve-command.ts'
import type { Session } from './session.ts'

export function addServerCommands(program: Command, session: Session): void {
  withRuleOptions(program.command('mcp'), 'every run')
    .description('offer the workflows as MCP tools, on standard input and output')
    .action(async (options: RuleOptions) => {
      const offer = { workspace: session.workspace, rules: rulesFrom(options), service: session.service }
      const ended = untilAskedToEnd()
      const { serveMcp } = await import('../server/mcp.ts')
      await serveMcp(offer, ended)
    })

  program
    .command('token')
    .description('print the HTTP API’s token')
    .option('--renew', 'make a new one, and refuse the old one from now on')
    .action(({ renew }: { renew?: boolean }) => {
      const token = renew ? renewToken() : apiToken()
      if (session.wantsJson) printJson({ token })
      else print(token)
    })
}
