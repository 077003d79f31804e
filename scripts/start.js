import { prepare } from './setup/prepare.js'
import { endWithNpm } from './setup/project.js'

if (process.env.npm_lifecycle_script === 'node scripts/start.js') endWithNpm()
prepare()
// npm moves to the project's folder, but a command means the folder where it was typed.
process.chdir(process.env.INIT_CWD ?? '.')
await import('./stepwell.js')
