import fs from 'node:fs'
import path from 'node:path'
import { cacheFolder, giveUp, isInstalled, must, say } from './project.js'
import { ensureSystemServers } from './system.js'

// The real servers and tools that the slow tests start.

/**
 * @param {string} program
 * @param {string} from Its package on conda-forge.
 * @param {string} [build] Which of the package's builds.
 * @returns {string}
 */
function ensureServer(program, from = program, build = '*') {
  if (isInstalled(program)) return program
  const folder = path.join(cacheFolder, from)
  const server = path.join(folder, 'bin', program)
  if (fs.existsSync(server)) return server
  if (!isInstalled('micromamba')) giveUp(`The slow tests need ${program}, or micromamba to install it.`)
  say(`Installing ${from} from conda-forge…`)
  must('micromamba', ['create', '--quiet', '-y', '-p', folder, '-c', 'conda-forge', `${from}=*=${build}`])
  return server
}

/** @returns {Record<string, string>} The variables that tell the tests where those from conda-forge are. */
export function ensureServers() {
  ensureSystemServers()
  return {
    STEPWELL_LLAMA_SERVER: ensureServer('llama-server', 'llama.cpp', 'cpu*'),
    STEPWELL_OLLAMA: ensureServer('ollama', 'ollama', 'cpu*'),
    STEPWELL_GITEA: ensureServer('gitea'),
    STEPWELL_NTFY: ensureServer('ntfy'),
    STEPWELL_ACTIONLINT: ensureServer('actionlint'),
    STEPWELL_TEMPORAL: ensureServer('temporal', 'temporalio-cli'),
  }
}
