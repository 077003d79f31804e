// These run in the window.

/**
 * The time between frames, sorted, while the canvas is panned or while the card under the pressed button is dragged.
 * @param {{ x: number, y: number }} [pressedAt]
 */
export async function frameTimes(pressedAt) {
  const [pane, viewport] = ['pane', 'viewport'].map((part) => document.querySelector(`.react-flow__${part}`))
  const moving = pressedAt ? document.elementFromPoint(pressedAt.x, pressedAt.y).closest('.react-flow__node') : viewport
  const [times, places] = [[], new Set()]
  const common = { bubbles: true, view: window }
  while (times.length <= 240) {
    const beat = times.length % 40
    const at = pressedAt && {
      ...common,
      clientX: pressedAt.x + 6 * Math.abs(20 - beat),
      clientY: pressedAt.y + 24,
      buttons: 1,
    }
    if (at) moving.dispatchEvent(new MouseEvent('mousemove', at))
    else pane.dispatchEvent(new WheelEvent('wheel', { ...common, deltaY: beat < 20 ? 4 : -4 }))
    times.push(await new Promise(requestAnimationFrame))
    places.add(moving.style.transform)
  }
  if (places.size < 10) throw new Error('Nothing moved.')
  return times
    .slice(1)
    .map((time, index) => time - times[index])
    .sort((a, b) => a - b)
}

/** From now on, `keyDelays` collects the time from each key to the end of the frame that follows it. */
export function timeKeys() {
  window.keyDelays = []
  addEventListener(
    'keydown',
    ({ timeStamp }) => {
      requestAnimationFrame(() => setTimeout(() => window.keyDelays.push(performance.now() - timeStamp)))
    },
    true,
  )
}

/** Gives how many cards React has drawn since the last call: each time it hands the element new props. */
export function cardsDrawn() {
  const propsOf = (card) => card[Object.keys(card).find((key) => key.startsWith('__reactProps'))]
  const [before, now] = [window.drawn ?? new Set(), [...document.querySelectorAll('.card')].map(propsOf)]
  window.drawn = new Set(now)
  return now.filter((props) => !before.has(props)).length
}

/**
 * The time between frames while a list scrolls.
 * @param {HTMLElement} list
 */
export async function scrollFrames(list) {
  let scroller = list
  while (scroller.scrollHeight <= scroller.clientHeight) scroller = scroller.parentElement
  const [times, textAtTop] = [[], list.textContent]
  while (times.length <= 200) {
    scroller.scrollTop += 200
    times.push(await new Promise(requestAnimationFrame))
  }
  if (list.textContent === textAtTop) throw new Error('The list did not scroll.')
  return times.slice(1).map((time, index) => time - times[index])
}
