import fs from 'node:fs'
import path from 'node:path'
import { cacheFolder, giveUp, isInstalled, must, say } from './project.js'

// The real model servers that the slow tests start and talk to.

/**
 * @param {string} program
 * @param {string} from Its package on conda-forge.
 * @returns {string}
 */
function ensureServer(program, from) {
  if (isInstalled(program)) return program
  const folder = path.join(cacheFolder, from)
  const server = path.join(folder, 'bin', program)
  if (fs.existsSync(server)) return server
  if (!isInstalled('micromamba')) giveUp(`The slow tests need ${program}, or micromamba to install it.`)
  say(`Installing ${from} from conda-forge…`)
  must('micromamba', ['create', '--quiet', '-y', '-p', folder, '-c', 'conda-forge', `${from}=*=cpu*`])
  return server
}

/** @returns {Record<string, string>} The variables that tell the tests where they are. */
export function ensureModelServers() {
  return {
    STEPWELL_LLAMA_SERVER: ensureServer('llama-server', 'llama.cpp'),
    STEPWELL_OLLAMA: ensureServer('ollama', 'ollama'),
  }
}
