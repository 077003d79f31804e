import { execFile } from 'node:child_process'
import path from 'node:path'

const SHELL_WAIT_MS = 5000
/** A profile may print anything around the answer. */
const MARK = '__stepwell_path__'

/**
 * An app started from the Dock or a menu lacks what the shell's profile adds to the PATH, and with it `npx` or `uvx`.
 * If the shell does not answer, the PATH stays as it is.
 */
export function adoptShellPath(): Promise<void> {
  const { SHELL } = process.env
  if (!SHELL) return Promise.resolve()
  return new Promise((resolve) => {
    const ask = ['-i', '-l', '-c', `echo ${MARK}; /usr/bin/printenv PATH; echo ${MARK}`]
    const shell = execFile(SHELL, ask, { timeout: SHELL_WAIT_MS, killSignal: 'SIGKILL' }, (_error, said) => {
      const [, found = '', rest] = said.split(MARK)
      const folders = [found.trim(), process.env.PATH ?? ''].flatMap((list) => list.split(path.delimiter))
      if (rest !== undefined) process.env.PATH = [...new Set(folders.filter(Boolean))].join(path.delimiter)
      resolve()
    })
    shell.stdin?.end()
  })
}
