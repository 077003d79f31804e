import { ensureWorker } from './analysis-client.ts'

// The worker loads while the window's other modules do. A task's small window needs none.
if (!new URLSearchParams(location.search).has('task')) ensureWorker()
