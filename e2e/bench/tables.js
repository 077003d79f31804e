/** @param {string[][]} rows The first is the header. */
export function table([header, ...rows]) {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

/**
 * Two significant digits, or the whole number where that has more.
 * @param {number} value
 */
export function figure(value) {
  return Math.abs(value) >= 10 ? Math.round(value).toLocaleString('en') : value.toPrecision(2)
}

/** @param {boolean} isMet */
export function verdict(isMet) {
  return isMet ? 'met' : '**not met**'
}
