import { enableCompileCache } from 'node:module'

// The cache serves only what is loaded after it is switched on.
enableCompileCache()
void import('./cli/program.ts').then(({ main }) => main(process.argv.slice(2)))
