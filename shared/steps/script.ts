import { nearestValue } from '../flow/check/fixes.ts'
import { bareScript } from '../permissions/effects.ts'
import { pick, required, textList } from '../schema/setting.ts'
import { own } from '../value.ts'
import { suggestion } from '../wording.ts'
import { allButReads, defineStep } from './definition.ts'
import { pairs, warnOfPlainSecrets } from './web.ts'

export function variableFault(name: string): string | undefined {
  if (name === '') return 'Give the variable a name, such as DB_PASSWORD.'
  return /^[a-z_]\w*$/i.test(name)
    ? undefined
    : `"${name}" cannot name a variable. Use letters, digits and _, as in DB_PASSWORD.`
}

export const script = defineStep({
  label: 'Run a script',
  description: 'Runs one of a skill’s scripts on its input, and gives what it prints.',
  keywords: 'python shell bash command',
  group: 'Apps and services',
  icon: 'SquareTerminal',
  idPrefix: 'script',
  settings: {
    skill: required({
      ...pick(
        { label: 'Skill', help: 'A folder in .agents/skills, with a SKILL.md and a scripts folder.' },
        (_, { skills }) => Object.keys(skills),
      ),
      names: 'skills',
      lacking: () => 'A script belongs to a skill, and this workspace has none yet.',
    }),
    script: required({
      ...pick({ label: 'Script' }, ({ skill }, { skills }) => own(skills, String(skill)) ?? []),
      lacking: ({ skill }) =>
        skill
          ? `This skill has no script yet. Put a .sh, .py, .js or .ts file in \`.agents/skills/${skill}/scripts\`.`
          : undefined,
    }),
    args: {
      ...textList({ label: 'Arguments', help: 'One on each line. The step’s input comes after them.' }),
      refusesNull: true,
      evaluation: 'text',
    },
    env: pairs({ label: 'Environment', help: 'Variables for the script. A value may be a secret, as {secrets:name}.' }),
  },
  summary: ({ skill, script: name }) => skill && [skill, name].filter(Boolean).join('/'),
  input: 'reads',
  output: 'new',
  touches: 'world',
  changes: allButReads,
  sourceFiles: ({ skill = '', script: name = '' }) => [['script', skill, name]],
  effects: ({ skill, script: name }) =>
    skill && name ? [{ kind: 'script', target: `${skill}/${bareScript(name)}` }] : [],
  check({ skill, script: name, env = [] }, { info: { skills }, complain, warn }) {
    warnOfPlainSecrets({ env }, warn)
    for (const [at, variable] of env.entries()) {
      const fault = variableFault(variable.name)
      if (fault) complain(['env', at, 'name'], fault)
    }
    if (skill === undefined) return
    const scripts = own(skills, skill)
    if (!scripts)
      complain(
        ['skill'],
        `There is no skill "${skill}".${suggestion(skill, Object.keys(skills))}`,
        nearestValue(Object.keys(skills)),
      )
    else if (name && !scripts.includes(name) && !scripts.includes(bareScript(name))) {
      complain(
        ['script'],
        `The skill "${skill}" has no script "${name}".${suggestion(name, scripts)}`,
        nearestValue(scripts),
      )
    }
  },
})
