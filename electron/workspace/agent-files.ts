import fs from 'node:fs'
import path from 'node:path'
import { AGENT_FOLDERS, type AgentFile, type AgentFileKind, readAgentFile } from '#shared/agents/files.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { suggestion } from '#shared/wording.ts'
import { fileCache, fileFault } from './files.ts'
import { fileInWorkspace, isFolder } from './paths.ts'
import { readWorkflowText } from './workflow-files.ts'
import { writeWhole } from './writing.ts'

export interface ListedFile<K extends AgentFileKind = AgentFileKind> extends AgentFile<K> {
  /** What steps call it. */
  name: string
  /** From the top of the workspace, with `/`. */
  path: string
}

const NOUNS = { agents: 'agent', skills: 'skill', rules: 'rule', guardrails: 'guardrail' }

/** The text with its byte-order mark. Null if there is no such file. A link out of the workspace is refused. */
export function readAgentText(workspace: string, place: string): string | null {
  return readWorkflowText(fileInWorkspace(workspace, place).file)
}

export function writeInWorkspace(workspace: string, place: string, content: string | Buffer): void {
  const { file } = fileInWorkspace(workspace, place)
  try {
    writeWhole(file, content)
  } catch (error) {
    throw new Refusal(`${place} cannot be written: ${fileFault(error)}.`)
  }
}

function placesOf(workspace: string, kind: AgentFileKind, place = AGENT_FOLDERS[kind]): string[] {
  const folder = path.join(workspace, place)
  if (!isFolder(folder)) return []
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const inner = `${place}/${entry.name}`
    if (entry.name.startsWith('.')) return []
    if (kind === 'skills') return fs.existsSync(path.join(folder, entry.name, 'SKILL.md')) ? `${inner}/SKILL.md` : []
    if (entry.isDirectory()) return kind === 'agents' ? placesOf(workspace, kind, inner) : []
    return /\.md$/i.test(entry.name) ? inner : []
  })
}

const cached = fileCache<AgentFile>()

function load<K extends AgentFileKind>(workspace: string, kind: K, place: string): AgentFile<K> {
  try {
    const read = (): AgentFile => readAgentFile(kind, readAgentText(workspace, place) ?? '') as AgentFile
    return cached(path.join(workspace, place), read) as AgentFile<K>
  } catch (error) {
    return { values: {}, body: '', problems: [{ line: 1, message: messageOf(error) }] }
  }
}

/** Sorted by path. Files with problems are listed too. */
export function listAgentFiles<K extends AgentFileKind>(workspace: string, kind: K): ListedFile<K>[] {
  return placesOf(workspace, kind)
    .sort()
    .map((place) => {
      const content = load(workspace, kind, place)
      const fileName = path.posix.basename(kind === 'skills' ? path.posix.dirname(place) : place.slice(0, -3))
      const given = kind === 'agents' ? (content as AgentFile<'agents'>).values.name : undefined
      return { ...content, name: given ?? fileName, path: place }
    })
}

/** A file that is wrong is never used in part, which could give an agent more tools or drop a rule. */
export function refuseFaulty<F extends Pick<ListedFile, 'path' | 'problems'>>(file: F): F {
  const [problem] = file.problems
  if (problem) throw new Refusal(`${file.path}, line ${problem.line}: ${problem.message}`)
  return file
}

export function findAgentFile<K extends AgentFileKind>(workspace: string, kind: K, name: string): ListedFile<K> {
  const files = listAgentFiles(workspace, kind)
  const [file, twin] = files.filter((known) => known.name === name)
  const names = files.map((known) => known.name)
  if (!file) throw new Refusal(`There is no ${NOUNS[kind]} "${name}".${suggestion(name, names)}`)
  if (twin) throw new Refusal(`Both ${file.path} and ${twin.path} are named "${name}". Rename one.`)
  return refuseFaulty(file)
}
