// The build of picomatch that needs no Node has no types of its own.
declare module 'picomatch/posix.js' {
  export { default } from 'picomatch'
}
