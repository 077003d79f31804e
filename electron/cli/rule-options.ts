import { type Command, InvalidArgumentError } from 'commander'
import type { Rules } from '#shared/permissions/decide.ts'
import { parseRule, ruleHelp } from '#shared/permissions/effects.ts'
import { readPolicy } from '../workspace/settings.ts'

export interface RuleOptions {
  approve?: string[]
  reject?: string[]
  policy?: string
}

function moreRules(rule: string, earlier: string[] = []): string[] {
  if (!parseRule(rule)) throw new InvalidArgumentError(`It ${ruleHelp(rule)}`)
  return [...earlier, rule]
}

/** `runs` is what the rules hold for, in the words of the help. */
export function withRuleOptions(command: Command, runs: string): Command {
  return command
    .option('--approve <rule>', `allow this for ${runs}, such as "write(briefs/**)"`, moreRules)
    .option('--reject <rule>', `deny this for ${runs}`, moreRules)
    .option('--policy <file>', `a YAML file of allow, ask and deny rules for ${runs}`)
}

export function rulesFrom({ approve = [], reject = [], policy }: RuleOptions): Rules {
  const { allow = [], ask = [], deny = [] } = policy ? readPolicy(policy) : {}
  return { allow: [...allow, ...approve], ask, deny: [...deny, ...reject] }
}
