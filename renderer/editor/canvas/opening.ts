import type { Viewport } from '@xyflow/react'
import { type Box, boundsOf, middleOf } from '#shared/flow/canvas/model.ts'

// How large cards are drawn, and where the view begins.

/** Below this zoom a card shows only its icon, title, status and problem. */
export const FAR_ZOOM = 0.5
/** Below this one its words are set larger, as `card.css` says. */
const NEAR_ZOOM = 0.875
/** A title is then 12 px high. */
export const READABLE_ZOOM = 0.75
/** Above and below it leaves room for the buttons. */
const MARGIN = { x: 24, y: 60 }

/** The class that says how a canvas's cards are set. */
export function distanceAt(zoom: number): 'far' | 'midway' | 'near' {
  return zoom < FAR_ZOOM ? 'far' : zoom < NEAR_ZOOM ? 'midway' : 'near'
}

/** The whole workflow if it can be read so, and otherwise its start. */
export function openingView(boxes: readonly Box[], start: Box, room: Pick<Box, 'width' | 'height'>): Viewport {
  const all = boundsOf([start, ...boxes])
  const [width, height] = [room.width - 2 * MARGIN.x, room.height - 2 * MARGIN.y]
  const zoom = Math.max(READABLE_ZOOM, Math.min(1, width / all.width, height / all.height))
  const [spareWidth, spareHeight] = [width - all.width * zoom, height - all.height * zoom]
  const left = spareWidth > -1 ? spareWidth / 2 - all.x * zoom : -start.x * zoom
  // The start is in the middle, unless that would leave the top or the bottom empty.
  const centred = height / 2 - (middleOf(start) - all.y) * zoom
  const top = (spareHeight > -1 ? spareHeight / 2 : Math.max(spareHeight, Math.min(0, centred))) - all.y * zoom
  return { x: Math.round(MARGIN.x + left), y: Math.round(MARGIN.y + top), zoom }
}
