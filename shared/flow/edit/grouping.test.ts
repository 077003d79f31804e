import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Refusal } from '../../errors.ts'
import { isSame } from '../../value.ts'
import { clipOf, pasteEdits } from '../canvas/clipboard.ts'
import { sceneOf } from '../canvas/frames.ts'
import { placeTheRest, tidied } from '../canvas/layout.ts'
import { boundsOf, membersOf, modelOf, overlaps, withMembers } from '../canvas/model.ts'
import { endsBetween, moveToGroup } from './borders.ts'
import { documentOf } from './document.ts'
import { Draft } from './draft.ts'
import { applyEdits } from './edits.ts'
import { decidesForAll, repeatTogether, ungroup, wrapInGroup } from './grouping.ts'
import { onwardFrom } from './insertion.ts'
import { removalOf } from './removal.ts'
import { renameStep } from './rename.ts'
import { makeRoom, settle } from './room.ts'

/** From `a>b a>c`, with `in` for the members of groups and `more` for other keys of steps and links. */
function fileOf(links: string, { in: groups = {}, ...more } = {}) {
  const edges = links.split(' ').map((name) => ({ from: name.split('>')[0], to: name.split('>')[1], ...more[name] }))
  const ids = new Set([...links.split(/[ >]/), ...Object.keys(groups), ...Object.values(groups).join('')])
  const nodes = [...ids].map((id) => {
    const parent = Object.keys(groups).find((group) => groups[group].includes(id))
    return { id, type: groups[id] === undefined ? 'set' : 'group', ...(parent && { parent }), ...more[id] }
  })
  const places = placeTheRest(modelOf({ nodes, edges }))
  return { nodes: nodes.map((node) => ({ ...node, position: places[node.id] })), edges }
}

function changed(file, change) {
  const draft = new Draft(file, {})
  const { scene } = draft
  change(draft)
  makeRoom(draft, scene)
  const { links, steps } = draft.model
  return Object.assign(draft, {
    links: links
      .map(({ key }) => key.replace('→', '>'))
      .sort()
      .join(' '),
    inside: (group) => steps.flatMap(({ key, parent }) => (parent === group ? key : [])).join(' '),
  })
}

const wrapped = (file, keys) => changed(file, (draft) => wrapInGroup(draft, [...keys]))
const moved = (file, keys, group?) => changed(file, (draft) => moveToGroup(draft, [...keys], group))
const WHEN = { when: 'output.data > 1' }

test('wrapping leads the links to the group and moves nothing, and ungrouping gives the very text back', () => {
  const text = `# Stock
nodes:
  - {id: a, type: set, position: {x: 0, y: 0}} # rows
  - {id: b, type: set, position: {x: 280, y: 0}}
  - id: c # low
    type: set
    position: {x: 560, y: 0}
  - {id: d, type: set, position: {x: 840, y: 0}}
edges:
  - {from: a, to: b} # all
  - {from: b, to: c, when: output.data > 1}
  - {from: c, to: d}
`
  const before = documentOf(text)
  const draft = wrapped(before.data, 'bc')
  const after = applyEdits(before, draft.edits)
  expect(after.text).toBe(`# Stock
nodes:
  - {id: a, type: set, position: {x: 0, y: 0}} # rows
  - {id: b, type: set, parent: each, position: {x: 24, y: 72}}
  - id: c # low
    type: set
    parent: each
    position: {x: 304, y: 72}
  - {id: d, type: set, position: {x: 840, y: 0}}
  - {id: each, type: group, title: For each item, for_each: incoming.data, position: {x: 256, y: -72}}
edges:
  - {from: a, to: each} # all
  - {from: b, to: c, when: output.data > 1}
  - {from: each, to: d}
`)
  expect(draft.box('c')).toMatchObject({ x: 560, y: 0 })
  const undone = changed(after.data, (next) => ungroup(next, 'each'))
  expect(applyEdits(after, undone.edits).text).toBe(text)
  expect(undone.remarks).toEqual(['The steps of “For each item” now run once, and no longer for each item.'])
})

test.each([
  ['what lies between', 'a>b b>c c>d', {}, 'ac', 'a b c'],
  ['the branches of a choice', 'a>b b>c b>d c>e d>e', { 'b>c': WHEN, 'b>d': { default: true } }, 'b', 'b c d'],
  ['the choice before branches', 'a>b b>c b>d', { 'b>c': WHEN, 'b>d': { default: true } }, 'cd', 'b c d'],
  ['the start of a loop', 'a>b b>c c>b c>d', { 'c>b': { loop: 2 } }, 'c', 'b c'],
  ['different ends of branches', 'a>b a>c b>d c>e', {}, 'abc', 'a b d c e'],
])('wrapping takes in %s, and says so', (_, links, more, keys, members) => {
  const draft = wrapped(fileOf(links, more), keys)
  expect(draft.inside('each').split(' ').sort()).toEqual(members.split(' ').sort())
  expect(draft.remarks[0]).toContain('went in too')
})

test.each([WHEN, { carries: 'shown' }])('a link with %o stays inside, and the step after it outside', (keys) => {
  const draft = wrapped(fileOf('a>b b>c', { 'b>c': keys }), 'b')
  expect(draft.data.edges).toEqual([
    { from: 'a', to: 'each' },
    { from: 'b', to: 'keep', ...keys },
    { from: 'each', to: 'c' },
  ])
  expect(draft.inside('each')).toBe('b keep')
  expect(overlaps(draft.box('each'), draft.box('c'))).toBe(false)
})

test('the group repeats in place of the steps, and what read their items and lists still does', () => {
  const draft = wrapped(
    fileOf('a>b b>c c>d', {
      b: { for_each: 'incoming.data.rows', rate: '5/s', keep_going: true, value: '{{ item.sku }}' },
      c: { for_each: 'incoming.data', value: 'item {{ item.body.item }} {{ "item" }}' },
      d: { value: '{{ size(steps.c.data) }}' },
    }),
    'bc',
  )
  expect(draft.step('each').entry).toMatchObject({ for_each: 'incoming.data.rows', rate: '5/s', keep_going: true })
  expect([...'bcd'].map((key) => [draft.step(key).entry.for_each, draft.step(key).entry.value])).toEqual([
    [undefined, '{{ item.sku }}'],
    [undefined, 'item {{ incoming.data.body.item }} {{ "item" }}'],
    [undefined, '{{ size(steps.each.data) }}'],
  ])
})

test('a step whose list came from elsewhere keeps its input, and its limits stay for all the items', () => {
  const b = { type: 'agent', for_each: '["de", "fr"]', limits: { cost: 1 } }
  const draft = wrapped(fileOf('a>b', { b }), 'b')
  expect(draft.step('each').entry).toMatchObject({ for_each: b.for_each, limits: b.limits })
  expect([draft.step('b').entry.input, draft.step('b').entry.limits]).toEqual(['{{ steps.a.text }}', undefined])
})

test('a repeated step that is dragged into a group for the same items stops repeating', () => {
  const each = { for_each: 'incoming.data' }
  const after = moved(fileOf('a>g g>s', { in: { g: 'b' }, g: each, s: { ...each, value: '{{ item.n }}' } }), 's', 'g')
  expect([after.step('s').entry.for_each, after.step('s').entry.value]).toEqual([undefined, '{{ incoming.data.n }}'])
  const first = moved(fileOf('a>s', { in: { g: '' }, g: each, s: { for_each: 'incoming.data.rows' } }), 's', 'g')
  expect([...'gs'].map((key) => first.step(key).entry.for_each)).toEqual(['incoming.data.rows', undefined])
})

test('a lone member goes on repeating without its group, and stays switched off', () => {
  const group = { for_each: 'incoming.data', rate: '5/s', skip_if: 'true', retry: { attempts: 2 } }
  const file = fileOf('a>g g>c', { in: { g: 'b' }, g: group, c: { value: '{{ steps.g.data }}' } })
  const draft = changed(file, (next) => ungroup(next, 'g'))
  expect(draft.step('b').entry).toMatchObject({ for_each: 'incoming.data', rate: '5/s', skip_if: 'true' })
  expect([draft.links, draft.step('c').entry.value]).toEqual(['a>b b>c', '{{ steps.b.data }}'])
  expect(draft.remarks).toEqual(['These of its settings are gone: Try again.'])
})

test.each([
  ['after', 'a>g g>s s>z b>c', 'a>g b>c c>s g>z'],
  ['before', 'a>s s>g g>z b>c', 'a>g b>c g>z s>b'],
])('a step from %s a group takes that end of it, and gives it back', (_, outside, inside) => {
  const file = fileOf(outside, { in: { g: 'bc' } })
  const draft = moved(file, 's', 'g')
  expect(draft.links).toBe(inside)
  expect(moved(draft.data, 's').links).toBe(outside.split(' ').sort().join(' '))
})

test('a step from the middle leaves its neighbours joined, and one behind a condition leaves the condition', () => {
  const middle = moved(fileOf('a>g b>c c>d', { in: { g: 'bcd' } }), 'c')
  expect([middle.links, ...middle.remarks]).toEqual(['a>g b>d', 'With no link to it, “c” would start with every run.'])
  const last = moved(fileOf('a>g b>c g>z', { in: { g: 'bc' }, 'b>c': WHEN }), 'c')
  expect(last.links).toBe('a>g b>keep c>z g>c')
  expect(last.data.edges.filter(({ when }) => when)).toEqual([{ from: 'b', to: 'keep', ...WHEN }])
})

test('a step goes through several borders at once', () => {
  const draft = moved(fileOf('g>h b>c', { in: { g: 'i', i: 'bc', h: 'd' } }), 'c', 'h')
  expect([draft.links, draft.inside('h')]).toEqual(['c>d g>h', 'c d'])
})

test('a move that would change what links mean is refused with the reason', () => {
  expect(() => moved(fileOf('g>p p>s', { in: { g: 'b' } }), 's', 'g')).toThrow('“p” would have to go in too')
  const choice = fileOf('b>c b>d', { in: { g: 'bcd' }, 'b>c': WHEN })
  expect(() => moved(choice, 'b')).toThrow('“b” chooses the way for each item')
  expect(() => moved(fileOf('b>c c>b', { in: { g: 'bc' }, 'c>b': { loop: 2 } }), 'c')).toThrow('A loop cannot cross')
})

test('a link across a border is one to or from the group, or is refused', () => {
  const model = modelOf(fileOf('a>z b>i c>d', { in: { g: 'bi', i: 'cd', h: 'e' } }))
  const ends = (name) => Object.values(endsBetween(model, name[0], name[2])).join('>')
  expect(['a>b', 'd>z', 'd>e', 'b>c', 'c>c', 'd>c'].map(ends)).toEqual(['a>g', 'g>z', 'g>h', 'b>i', 'c>c', 'd>c'])
  expect(() => ends('a>c')).toThrow('No link can enter a group at “i”')
  expect(() => ends('b>z')).toThrow('No link can leave a group from “b”')
  expect(() => ends('g>b')).toThrow('get its item')
  expect(() => ends('d>g')).toThrow('give its result')
})

test('a condition or a form after a repeated step or group can be put in with it', () => {
  const each = { for_each: 'incoming.data' }
  const offers = (file) => modelOf(file).links.filter((link) => decidesForAll(modelOf(file), link))
  expect(offers(fileOf('a>b', { a: each }))).toEqual([])
  expect(offers(fileOf('a>b', { a: each, b: { type: 'human_task', ...each } }))).toEqual([])
  for (const more of [{ b: { type: 'human_task' } }, { b: { type: 'exclusive' } }, { 'a>b': WHEN }]) {
    for (const groups of [{}, { a: 'm' }]) {
      const file = fileOf('a>b b>c', { in: groups, a: each, ...more })
      const draft = changed(file, (next) => repeatTogether(next, offers(file)[0]))
      expect([draft.step('b').parent, draft.step('c').parent]).toEqual([groups.a ? 'a' : 'each', undefined])
      expect(offers(draft.data)).toEqual([])
    }
  }
})

test('members follow their group when it is renamed, copied or deleted, and a member alone is copied out of it', () => {
  const file = fileOf('a>g b>c g>z', { in: { g: 'bc' } })
  const model = modelOf(file)
  expect(changed(file, (draft) => draft.apply(renameStep(file, model.byKey.get('g').index, 'h'))).inside('h')).toBe(
    'b c',
  )
  const removed = changed(file, (draft) => draft.apply(removalOf(model, new Set('g')).edits))
  expect([removed.links, removed.model.steps.length]).toEqual(['a>z', 2])

  const clip = (keys) => clipOf(model, new Map([...keys].map((key) => [key, model.byKey.get(key).position])))
  const pasted = changed(file, (draft) =>
    draft.apply(pasteEdits(file, clip('gbc'), { corner: () => ({ x: 0, y: 400 }) })),
  )
  expect([pasted.inside('g_2'), pasted.links]).toEqual(['b_2 c_2', 'a>g b>c b_2>c_2 g>z'])
  expect([pasted.box('g_2'), pasted.box('b_2')]).toMatchObject([
    { x: 0, y: 400 },
    { x: 24, y: 472 },
  ])
  expect(clip('b').nodes[0]).not.toHaveProperty('parent')
})

test('a step whose parent is missing, no group, or inside it is drawn outside', () => {
  const nodes = [
    { id: 'a', type: 'set', parent: 'gone' },
    { id: 'b', type: 'set', parent: 'a' },
    { id: 'g', type: 'group', parent: 'h' },
    { id: 'h', type: 'group', parent: 'g' },
    { id: 'i', type: 'group', parent: 'i' },
  ]
  const model = modelOf({ nodes })
  expect(model.steps.map(({ parent }) => parent)).toEqual([undefined, undefined, 'h', undefined, undefined])
  expect(sceneOf(model, placeTheRest(model)).boxes.size).toBe(5)
})

const pick = (list, number) => list[number % list.length]
const groupsOf = ({ model }) => model.steps.flatMap(({ key, isGroup }) => (isGroup ? key : []))

/** As the canvas makes them. Each takes two steps and a group, if there is one. */
const OPERATIONS = {
  wrap: (draft, a, b) => wrapInGroup(draft, [a, b]),
  wrapOne: (draft, a) => wrapInGroup(draft, [a]),
  ungroup: (draft, _a, _b, group) => group && ungroup(draft, group),
  fold: (draft, _a, _b, group) => group && draft.set(group, { folded: !draft.step(group).isFolded || undefined }),
  remove: (draft, a) => draft.apply(removalOf(draft.model, new Set([a])).edits),
  tidy(draft, _a, _b, group) {
    const keys = group ? [group] : draft.model.byKey.keys()
    for (const [key, position] of tidied(draft.model, {}, keys)) draft.set(key, { position })
  },
  out: (draft, a) => OPERATIONS.into(draft, a),
  into(draft, a, _b, group) {
    if (withMembers(draft.model, [a]).has(group) || draft.step(a).parent === group) return
    moveToGroup(draft, [a], group)
    settle(draft, [a], false)
  },
}

const linkKinds = [{}, {}, {}, WHEN, { error: true }]
const workflows = fc.array(fc.tuple(fc.nat(7), fc.nat(2), fc.constantFrom(...linkKinds)), {
  minLength: 2,
  maxLength: 9,
})
const operations = fc.array(fc.tuple(fc.constantFrom(...Object.keys(OPERATIONS)), fc.nat(), fc.nat(), fc.nat()), {
  minLength: 3,
  maxLength: 8,
})

function textOf({ nodes, edges }): string {
  const lines = (entries) => entries.map((entry, index) => `  - ${JSON.stringify(entry)}   # ${index}\n`).join('')
  return `# Kept\nnodes:\n${lines(nodes)}edges:\n${lines(edges)}`
}

test('after any edits of groups no link crosses a border or goes round, frames hold their members, and other lines stay', async () => {
  let made = 0
  const property = fc.property(workflows, operations, (links, steps) => {
    const named = links.map(([from, skip, kind]) => [`s${from}>s${from + skip + 1}`, kind])
    let document = documentOf(
      textOf(fileOf([...new Set(named.map(([name]) => name))].join(' '), Object.fromEntries(named))),
    )
    for (const [name, a, b, c] of steps) {
      const keys = [...modelOf(document.data).byKey.keys()]
      if (keys.length === 0) return
      let draft: Draft
      try {
        draft = changed(document.data, (next) =>
          OPERATIONS[name](next, pick(keys, a), pick(keys, b), pick(groupsOf(next), c)),
        )
      } catch (error) {
        if (error instanceof Refusal) continue
        throw error
      }
      const { model } = draft
      const after = applyEdits(document, draft.edits)
      expect(documentOf(after.text).data).toEqual(draft.data)
      expect(model.links.length).toBe(draft.data.edges.length)
      for (const { key, entry, parent } of model.steps) {
        expect(parent).toBe(entry.parent)
        if (parent && !draft.step(parent).isFolded)
          expect(draft.box(parent)).toMatchObject(boundsOf([draft.box(parent), draft.box(key)]))
      }
      for (const { from, to } of model.links) {
        expect(draft.step(from).parent).toBe(draft.step(to).parent)
        expect(onwardFrom(model, to).has(from)).toBe(false)
      }
      for (const group of groupsOf(draft)) {
        const before = sceneOf(modelOf(document.data), {}).boxes.get(group)
        if (before && draft.box(group).width <= before.width && draft.box(group).height <= before.height) continue
        const others = membersOf(model, draft.step(group).parent).filter(({ key }) => key !== group)
        expect(others.filter(({ key }) => overlaps(draft.box(group), draft.box(key))).map(({ key }) => key)).toEqual([])
      }

      const lines = new Set(after.text.split('\n'))
      for (const list of ['nodes', 'edges']) {
        const { bounds = [] } = document.lists[list] ?? {}
        for (const [index, entry] of document.data[list].entries()) {
          const line = document.text.slice(bounds[index], bounds[index + 1]).split('\n')[0]
          // Edits keep the identity of what they leave alone.
          if (bounds.length > 0 && after.data[list].includes(entry)) expect(lines).toContain(line)
        }
      }
      made += Number(!isSame(after.data, document.data))
      document = after
    }
  })
  await fc.assert(property, { seed: 19, numRuns: 100 })
  expect(made).toBeGreaterThan(200)
})
