import { moveTo } from '../flow/check/fixes.ts'
import type { GraphStep } from '../flow/graph/graph.ts'
import { choice, toggle } from '../schema/setting.ts'
import { defineStep, none } from './definition.ts'
import { from, namesReadBy, perItem } from './own-list.ts'

export const FORGETS_OTHER_PARTS =
  'Here the step gets one part at a time, and would forget the others as gone. Put it where it gets the whole list.'

export function isRepeated({ step, loop, group }: GraphStep): boolean {
  return loop !== undefined || step.for_each !== undefined || (group !== undefined && isRepeated(group))
}

export const onlyNew = defineStep({
  label: 'Only what is new',
  description: 'Passes on the items that no earlier run has dealt with. With none, the run ends here, quietly.',
  composerHint:
    'Data: the new items, or a single record if it got one. Use it, and never SQL or a file, so that no item is handled twice. With nothing new it takes no links, so it needs no condition.',
  keywords: 'dedupe deduplicate once seen unseen already feed poll changed duplicates watch monitor',
  group: 'Lists and data',
  icon: 'BadgePlus',
  idPrefix: 'new',
  settings: {
    from,
    key: perItem({
      label: 'Known by',
      help: 'What makes an item the same as one before, such as its id.',
      placeholder: 'The whole item',
    }),
    first_run: choice({ label: 'On the first run' }, [
      { value: 'all', label: 'Pass on all' },
      { value: 'none', label: 'Pass on none', help: 'What is there at first counts as dealt with.' },
    ]),
    forget_gone: toggle({
      label: 'New again when it comes back',
      help: 'It forgets what is no longer there. Use it to watch a page, which may change back.',
    }),
  },
  summary: ({ key }) => (key === undefined ? 'By the whole item' : `By ${key}`),
  input: 'reads',
  output: 'new',
  touches: 'world',
  effects: none,
  changes: none,
  sourceFiles: none,
  claimsItems: true,
  inferShape: (_, { list }) => list,
  check({ key, forget_gone }, { node, complain }) {
    if (forget_gone && isRepeated(node)) complain(['forget_gone'], FORGETS_OTHER_PARTS)
    if (namesReadBy(key)?.every((name) => name === 'index'))
      complain(['key'], 'This says nothing of the item, so new ones would pass for old. Name a field, as in item.id.')
    if (node.step.for_each !== undefined)
      complain(
        ['for_each'],
        'It goes through a list by itself. Write that list in "from", and remove "for_each".',
        moveTo('from', 'Make it this step’s list'),
      )
  },
})
