// A module of our own, so that the commands load the library late with no `import()` of a package: see `cli/code-cache.ts`.
export { AsyncEntry } from '@napi-rs/keyring'
