export function isTypeScript(file: string): boolean {
  return /\.m?ts$/i.test(file)
}

export function isCode(file: string): boolean {
  return /\.m?[jt]s$/i.test(file)
}
