import { type RefObject, useEffect, useEffectEvent } from 'react'

const takers = new WeakMap<Element, (files: File[]) => void>()

/** Lets an element with `data-takes-files` hear of the files that are dropped on it or near it. */
export function useFileDrops(zone: RefObject<Element | null>, take: (files: File[]) => void): void {
  const hear = useEffectEvent(take)
  useEffect(() => {
    if (zone.current) takers.set(zone.current, (files) => hear(files))
  }, [zone])
}

/** The element that takes a drop here: the one under it, or else the first of its dialog or its `data-drop-area`. */
export function dropZoneAt(target: EventTarget | null): Element | undefined {
  const element = target instanceof Element ? target : undefined
  const area = document.querySelector('[role=dialog]') ?? element?.closest('[data-drop-area]')
  const under = element?.closest('[data-takes-files]')
  return (under && area?.contains(under) ? under : area?.querySelector('[data-takes-files]')) ?? undefined
}

/** With no zone, none is marked. */
export function markDropZone(zone: Element | undefined): void {
  for (const other of document.querySelectorAll('[data-takes-files]'))
    other.toggleAttribute('data-is-over', other === zone)
}

export function dropOn(zone: Element, files: Iterable<File>): void {
  takers.get(zone)?.([...files])
}
