#!/usr/bin/env node
// The `stepwell` command. It runs on Electron's own Node, which is the one that better-sqlite3 is made for.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { findElectron } from './setup/electron.js'
import { handOver, root } from './setup/project.js'

const commands = path.join(root, 'out/main/cli.cjs')
const { executable } = (existsSync(commands) && findElectron()) || (await import('./setup/prepare.js')).prepare()

handOver(executable, [commands, ...process.argv.slice(2)], { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } })
