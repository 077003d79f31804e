import { z } from 'zod'
import { type Named, pairSteps, signatureOf } from './pairing.ts'

// A pin is kept outside the workflow's file, so it has to find its step again after every edit.

/** What a step is known by, besides its id. */
export const likeness = z.strictObject({
  id: z.string(),
  type: z.string(),
  settings: z.string(),
  /** Its position and the steps that it is linked to. */
  place: z.string(),
  /** The other steps of its type, none of which it can have been renamed to. */
  others: z.array(z.string()),
})
export type Likeness = z.output<typeof likeness>

export interface Pin {
  key: number
  step: Likeness
  /** The start of the output. */
  preview: string
  /** When it was pinned. */
  at: number
}

export interface Drawing {
  nodes: readonly (Named & { type: string; settings: object; position?: { x: number; y: number } })[]
  edges: readonly { from: string; to: string }[]
}

export function likenessOf(id: string, { nodes, edges }: Drawing): Likeness | undefined {
  const step = nodes.find((node) => node.id === id)
  if (!step) return undefined
  const linked = edges.flatMap(({ from, to }) =>
    from === id ? `>${to === id ? '' : to}` : to === id ? `<${from}` : [],
  )
  return {
    id,
    type: step.type,
    settings: signatureOf(step.settings, () => ''),
    place:
      step.position || linked.length > 0 ? JSON.stringify([step.position?.x, step.position?.y, linked.sort()]) : '',
    others: nodes.flatMap((node) => (node.type === step.type && node.id !== id ? node.id : [])),
  }
}

/** The id that each pin's step has now. A pin whose step has gone is not among them. */
export function placePins<P extends Pick<Pin, 'step'>>(pins: readonly P[], drawing: Drawing): Map<P, string> {
  const has =
    (...traits: ('settings' | 'place')[]) =>
    (then: Likeness, { id }: Named): boolean => {
      const now = then.others.includes(id) ? undefined : likenessOf(id, drawing)
      return traits.every((trait) => then[trait] !== '' && then[trait] === now?.[trait])
    }
  const steps = pins.map(({ step }) => step)
  const pairs = pairSteps(steps, drawing.nodes, has('settings', 'place'), has('settings'), has('place'))
  const byId = new Map(pins.map((pin) => [pin.step.id, pin]))
  return new Map(Array.from(pairs, ([now, then]) => [byId.get(then) as P, now]))
}
