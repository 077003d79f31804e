import { ensureWorker } from './analysis-client.ts'

// The worker loads while the window's other modules do. The small windows need none.
if (!/^\?(task|notices)\b/.test(location.search)) ensureWorker()
