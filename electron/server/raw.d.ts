/** A file's text, which the bundler puts in. */
declare module '*.yaml?raw' {
  const text: string
  export default text
}
