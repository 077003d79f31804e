import { useEffect, useState } from 'react'
import type { Bridge, ChangeEvent, Channel, InputOf, OutputOf } from '#shared/api.ts'
import { messageOf, present, StepwellError } from '#shared/errors.ts'

let bridge: Bridge | undefined

/** Comes before any call. The app gives it the preload's bridge, and a test its own. */
export function connect(to: Bridge): void {
  bridge = to
  to.listen(announce)
}

export async function call<C extends Channel>(channel: C, input: InputOf<C>): Promise<OutputOf<C>> {
  const reply = await present(bridge, 'The bridge').call(channel, input)
  if ('error' in reply) throw new StepwellError(reply.error, reply.cause)
  return reply.value as OutputOf<C>
}

const listeners = new Set<(event: ChangeEvent) => void>()

/** Also for what the window has changed itself, and need not wait to hear of. */
export function announce(event: ChangeEvent): void {
  for (const listener of [...listeners]) listener(event)
}

export function onChangeEvent(listener: (event: ChangeEvent) => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

/** Makes a refresh that never overlaps itself: however often it is asked for meanwhile, it runs once more. */
export function coalesced(refresh: () => Promise<void>): () => void {
  let state: 'idle' | 'busy' | 'stale' = 'idle'
  return async function ask() {
    const wasIdle = state === 'idle'
    state = wasIdle ? 'busy' : 'stale'
    if (!wasIdle) return
    try {
      await refresh()
    } finally {
      const isStale = (state as string) === 'stale'
      state = 'idle'
      if (isStale) void ask()
    }
  }
}

/** A call's answer, asked for again whenever one of its topics changes. */
export function useCall<C extends Channel>(
  channel: C,
  input: InputOf<C>,
  ...topics: ChangeEvent['topic'][]
): { data?: OutputOf<C>; error?: string } {
  const [answer, setAnswer] = useState<{ question: string; data?: OutputOf<C>; error?: string }>()
  const question = JSON.stringify([channel, input, topics])
  useEffect(() => {
    const [asked, given, wanted]: [C, InputOf<C>, string[]] = JSON.parse(question)
    let isWanted = true
    const refresh = coalesced(async () => {
      const found = await call(asked, given).then(
        (data) => ({ data }),
        (error) => ({ error: messageOf(error) }),
      )
      if (isWanted) setAnswer({ question, ...found })
    })
    refresh()
    const stop = onChangeEvent(({ topic }) => wanted.includes(topic) && refresh())
    return () => {
      isWanted = false
      stop()
    }
  }, [question])
  return answer?.question === question ? answer : {}
}
