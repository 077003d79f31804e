import tls from 'node:tls'

let isDone = false

/**
 * Node knows only the public authorities, and a company's own is in the system's store. Reading that takes a moment,
 * so it waits for the first address that needs it.
 */
export function trustSystemCertificates(): void {
  if (isDone) return
  isDone = true
  tls.setDefaultCACertificates([...tls.getCACertificates('default'), ...tls.getCACertificates('system')])
}
