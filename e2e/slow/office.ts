import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT } from '../support/app.ts'

/** Runs those steps in a chain by the command, and gives what it prints. */
export function run(app, ...steps): string {
  const nodes = steps.map((step, index) => ({ id: `s${index}`, ...step }))
  app.writeFlow('f', {
    mode: 'accept-edits',
    nodes,
    edges: nodes.slice(1).map(({ id }, index) => ({ from: `s${index}`, to: id })),
  })
  const command = [path.join(ROOT, 'out/main/cli.cjs'), 'run', 'f']
  const env = { ...app.env, ELECTRON_RUN_AS_NODE: '1' }
  return execFileSync(process.env.STEPWELL_ELECTRON, command, { cwd: app.workspace, env, encoding: 'utf8' }).trim()
}

/** LibreOffice saves it in that format, in `out/`. */
export function convert(app, file: string, to: string): void {
  const profile = `-env:UserInstallation=${pathToFileURL(path.join(app.root, 'office'))}`
  execFileSync('soffice', ['--headless', profile, '--convert-to', to, '--outdir', 'out', file], { cwd: app.workspace })
}
