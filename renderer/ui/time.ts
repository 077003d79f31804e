import { useEffect, useState } from 'react'

const CLOCK = new Intl.DateTimeFormat(undefined, {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
})
const TIME = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
const HOUR = new Intl.DateTimeFormat(undefined, TIME)
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })
const NEAR_DAY_AND_HOUR = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', ...TIME })
const DAY_AND_HOUR = new Intl.DateTimeFormat(undefined, { year: 'numeric', month: 'short', day: 'numeric', ...TIME })
const HALF_A_YEAR_MS = 182 * 24 * 60 * 60 * 1000

const isToday = (moment: number): boolean => new Date(moment).toDateString() === new Date().toDateString()

export function clockTime(moment: number): string {
  return CLOCK.format(moment)
}

/** The day is left out when it is today. */
export function dayAndTime(moment: number): string {
  return (isToday(moment) ? HOUR : DAY_AND_HOUR).format(moment)
}

/** Short enough for a card: a near moment has no year, and a far one no time. */
export function shortMoment(moment: number): string {
  if (isToday(moment)) return HOUR.format(moment)
  return (Math.abs(moment - Date.now()) < HALF_A_YEAR_MS ? NEAR_DAY_AND_HOUR : DAY).format(moment)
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
