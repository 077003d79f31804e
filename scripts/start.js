import { prepare } from './setup/prepare.js'

prepare()
// npm moves to the project's folder, but a command means the folder where it was typed.
process.chdir(process.env.INIT_CWD ?? '.')
await import('./stepwell.js')
