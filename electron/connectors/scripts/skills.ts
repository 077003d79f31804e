import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { AGENT_FOLDERS } from '#shared/agents/files.ts'
import { Refusal, StepwellError } from '#shared/errors.ts'
import { excerpt, oneOf, suggestion } from '#shared/wording.ts'
import { fileCause, fileFault } from '../../workspace/files.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'

const SKILLS = AGENT_FOLDERS.skills

export type Interpreter = 'sh' | 'python' | 'python3' | 'node'
const INTERPRETERS = new Map<string, Interpreter>([
  ['.sh', 'sh'],
  // On Windows `python3` is as a rule only a link to the Store.
  ['.py', process.platform === 'win32' ? 'python' : 'python3'],
  ['.js', 'node'],
  ['.mjs', 'node'],
  ['.ts', 'node'],
])

export type Skill = { name: string; scripts: string[] }

export type Script = {
  /** As permission rules name it: `skill/name`. */
  target: string
  /** From the top of the workspace. */
  path: string
  file: string
  interpreter: Interpreter
}

export function listSkills(workspace: string): Skill[] {
  return skillNames(workspace).map((name) => ({
    name,
    scripts: [...new Set(scriptFiles(workspace, name).map((file) => path.parse(file).name))],
  }))
}

export function findScript(workspace: string, skill: string, name: string): Script {
  const skills = skillNames(workspace)
  if (!skills.includes(skill)) throw new Refusal(`There is no skill "${excerpt(skill)}".${suggestion(skill, skills)}`)
  const files = scriptFiles(workspace, skill)
  const matches = files.filter((file) => file === name || path.parse(file).name === name)
  const [match] = matches
  const interpreter = match && INTERPRETERS.get(path.extname(match))
  if (!interpreter) {
    const names = files.map((file) => path.parse(file).name)
    throw new Refusal(`The skill "${skill}" has no script "${excerpt(name)}".${suggestion(name, names)}`)
  }
  if (matches.length > 1) throw new Refusal(`The script "${skill}/${name}" could be ${oneOf(matches)}. Rename one.`)
  const place = `${SKILLS}/${skill}/scripts/${match}`
  const { file } = fileInWorkspace(workspace, place)
  return { target: `${skill}/${path.parse(match).name}`, path: place, file, interpreter }
}

/** An `always` approval holds only while this is the same. */
export function hashOfScript(script: Script): string {
  try {
    return createHash('sha256').update(`${script.interpreter}\n`).update(fs.readFileSync(script.file)).digest('hex')
  } catch (error) {
    throw new StepwellError(`${script.path} cannot be read: ${fileFault(error)}.`, fileCause(error))
  }
}

/** For a person who is asked to allow it. The arguments are whole, and only the input is cut short. */
export function describeCommand(script: Script, args: readonly string[], input: string): string {
  const words = [script.interpreter, script.path, ...args, excerpt(input, 200)]
  return words.map((word) => (/^[\w./:=@+-]+$/.test(word) ? word : JSON.stringify(word))).join(' ')
}

function skillNames(workspace: string): string[] {
  const folder = path.join(workspace, SKILLS)
  return namesIn(folder).filter((name) => isFile(path.join(folder, name, 'SKILL.md')))
}

function scriptFiles(workspace: string, skill: string): string[] {
  const folder = path.join(workspace, SKILLS, skill, 'scripts')
  return namesIn(folder).filter((name) => INTERPRETERS.has(path.extname(name)) && isFile(path.join(folder, name)))
}

function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).sort()
  } catch {
    return []
  }
}

function isFile(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isFile()
}
