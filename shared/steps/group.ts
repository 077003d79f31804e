import { setTo } from '../flow/check/fixes.ts'
import { templatedValue } from '../schema/setting.ts'
import { defineStep, SELF_CONTAINED } from './definition.ts'

export const group = defineStep({
  label: 'Group',
  description: 'Runs the steps inside it as a small workflow: once, or once for each item of a list.',
  composerHint:
    'Use it with for_each whenever an item needs several steps, a condition or an approval of its own. Its members stay in "nodes", each with parent: <its id>. Link to and from the group, and members only to each other. Members with no link into them get the item. All read item, index, their own item’s steps and those before the group, and in a nested group parent_item. Nothing outside reads a member. Data: for each item, "result" or else what its last members gave. An item that reaches none of those, or is rejected, is left out.',
  keywords: 'for each repeat loop iterate rows items frame container',
  group: 'Logic',
  icon: 'Group',
  idPrefix: 'group',
  settings: {
    result: templatedValue({
      label: 'Result',
      help: 'What the group gives, for each item. It can read the steps inside.',
      placeholder: 'What the last steps inside give',
    }),
  },
  summary: () => undefined,
  input: 'reads',
  output: 'new',
  // Its members answer for themselves.
  ...SELF_CONTAINED,
  hasMembers: true,
  check({ result }, { node, warn }) {
    const lasts = node.members?.steps.filter(({ outgoing }) => outgoing.length === 0) ?? []
    const asksSome = lasts.find(
      ({ step }) => step.type === 'human_task' && (step.skip_if !== undefined || lasts.length > 1),
    )
    if (asksSome && result === undefined && node.step.for_each !== undefined && node.outgoing.length > 0)
      warn(
        ['result'],
        `An item that ends at "${asksSome.step.id}" gives only the answer, and none of its own fields. To pass the approved items on, make the result {{ item }}.`,
        setTo('{{ item }}', 'Pass the items on'),
      )
  },
})
