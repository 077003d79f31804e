import { useEffect, useState } from 'react'

const CLOCK = new Intl.DateTimeFormat(undefined, {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
})
const HOUR = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const DAY_AND_HOUR = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

export function clockTime(moment: number): string {
  return CLOCK.format(moment)
}

/** The day is left out when it is today. */
export function dayAndTime(moment: number): string {
  return (new Date(moment).toDateString() === new Date().toDateString() ? HOUR : DAY_AND_HOUR).format(moment)
}

/** Draws again ten times a second while `isLive`. */
export function useNow(isLive: boolean): number {
  const [, setTicks] = useState(0)
  useEffect(() => {
    const timer = isLive ? setInterval(() => setTicks((ticks) => ticks + 1), 100) : undefined
    return () => clearInterval(timer)
  }, [isLive])
  return Date.now()
}
