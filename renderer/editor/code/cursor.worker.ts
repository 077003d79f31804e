import { cursorIn } from '#shared/assist/cursor.ts'

addEventListener('message', ({ data, ports: [port] }: MessageEvent<{ text: string; offset: number }>) => {
  try {
    port?.postMessage(cursorIn(data.text, data.offset))
  } catch {
    // Such as nesting without end, of which the check tells.
    port?.postMessage(undefined)
  }
})
