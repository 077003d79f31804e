// npm's `prepare`, which builds the app before it is packed or installed from git. That needs no Electron binary.
import fs from 'node:fs'
import path from 'node:path'
import { ensureBuild, ensurePackages } from './setup/prepare.js'
import { root } from './setup/project.js'

if (!fs.existsSync(path.join(root, 'node_modules/electron-vite'))) ensurePackages('.')
ensureBuild()
