import { useEffect, useState } from 'react'
import type { ChangeEvent, Channel, InputOf, OutputOf } from '#shared/api.ts'
import { messageOf } from '#shared/errors.ts'
import { call, coalesced, onChangeEvent } from './api.ts'

/** A list takes at most a quarter of the main process's time, however fast runs move on. */
const REST_PER_WORK = 3
const LONGEST_REST_MS = 2000

/**
 * As `useCall`, for a list that may take a while to make. It rests between answers, and keeps the last answer while the
 * question changes, so that the list does not blink. `isStale` is set meanwhile.
 */
export function useLive<C extends Channel>(
  channel: C,
  input: InputOf<C>,
  ...topics: ChangeEvent['topic'][]
): { data?: OutputOf<C>; error?: string; isStale: boolean } {
  const [answer, setAnswer] = useState<{ question: string; data?: OutputOf<C>; error?: string }>()
  const question = JSON.stringify([channel, input, topics])
  useEffect(() => {
    const [asked, given, wanted]: [C, InputOf<C>, string[]] = JSON.parse(question)
    let [isWanted, shown] = [true, '']
    const refresh = coalesced(async () => {
      if (!isWanted) return
      const began = performance.now()
      const found = await call(asked, given).then(
        (data) => ({ data }),
        (error) => ({ error: messageOf(error) }),
      )
      const [text, rest] = [JSON.stringify(found), (performance.now() - began) * REST_PER_WORK]
      if (isWanted && text !== shown) setAnswer({ question, ...found })
      shown = text
      await new Promise((rested) => setTimeout(rested, Math.min(rest, LONGEST_REST_MS)))
    })
    refresh()
    const stop = onChangeEvent(({ topic }) => wanted.includes(topic) && refresh())
    return () => {
      isWanted = false
      stop()
    }
  }, [question])
  return { data: answer?.data, error: answer?.error, isStale: answer?.question !== question }
}
