import fs from 'node:fs'
import path from 'node:path'
import { cacheFolder, giveUp, isInstalled, must, say } from './project.js'

/**
 * The real model server that the slow tests talk to.
 * @returns {string}
 */
export function ensureLlamaServer() {
  if (isInstalled('llama-server')) return 'llama-server'
  const folder = path.join(cacheFolder, 'llama')
  const server = path.join(folder, 'bin/llama-server')
  if (fs.existsSync(server)) return server
  if (!isInstalled('micromamba')) giveUp("The slow tests need llama.cpp's llama-server, or micromamba to install it.")
  say('Installing llama.cpp from conda-forge…')
  must('micromamba', ['create', '--quiet', '-y', '-p', folder, '-c', 'conda-forge', 'llama.cpp=*=cpu*'])
  return server
}
