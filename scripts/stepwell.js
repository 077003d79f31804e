#!/usr/bin/env node
// The `stepwell` command. It runs on Electron's own Node, which is the one that better-sqlite3 is made for.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { ensureElectron, findElectron } from './setup/electron.js'
import { endWithNpm, handOver, root } from './setup/project.js'

if (process.env.npm_lifecycle_event === 'npx' && /^"?stepwell\b/.test(process.env.npm_lifecycle_script ?? ''))
  endWithNpm()

const commands = path.join(root, 'out/main/cli.cjs')
// An installed package comes built, so only a checkout can lack the commands.
if (!existsSync(commands)) (await import('./setup/prepare.js')).prepare()
const { executable } = findElectron() ?? ensureElectron()

handOver(executable, [commands, ...process.argv.slice(2)], { ...process.env, ELECTRON_RUN_AS_NODE: '1' })
