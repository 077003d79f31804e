import { Socket } from 'node:net'

/** Once the `stepwell` script has gone, however it went, this process ends as it would on SIGTERM. */
export function endWithLauncher(): void {
  const fd = Number(process.env.STEPWELL_LAUNCHER_FD)
  // The programs that this one starts do not have the pipe.
  delete process.env.STEPWELL_LAUNCHER_FD
  if (!fd) return
  new Socket({ fd, writable: false })
    .on('error', () => undefined)
    .on('close', () => process.kill(process.pid, 'SIGTERM'))
    .resume()
    .unref()
}
