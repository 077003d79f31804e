import { enableCompileCache } from 'node:module'

// The cache serves only what is loaded after it is switched on.
enableCompileCache()
void import('./cli/main.ts').then(({ main }) => main())
