import { useEffect, useState } from 'react'

const TYPING_PAUSE_MS = 200

/** The value as it was when it last stayed the same for that long. */
export function useAfterPause<T>(value: T, pauseMs = TYPING_PAUSE_MS): T {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), pauseMs)
    return () => clearTimeout(timer)
  }, [value, pauseMs])
  return settled
}
