import fs from 'node:fs'
import path from 'node:path'
import { Refusal } from '#shared/errors.ts'
import { WORKFLOW_FOLDER } from '#shared/flow/file/name.ts'
import { isFolder } from './paths.ts'

const TESTS_FOLDER = `${WORKFLOW_FOLDER}/tests`
const SUFFIX = /\.ya?ml$/i

/** From the workspace. */
export function testFolder(workflow: string): string {
  if (/^\.*$|[/\\\0]/.test(workflow)) throw new Refusal(`There is no workflow "${workflow}".`)
  return `${TESTS_FOLDER}/${workflow}`
}

function entriesOf(folder: string): string[] {
  return isFolder(folder)
    ? fs
        .readdirSync(folder)
        .filter((name) => !name.startsWith('.'))
        .sort()
    : []
}

export function testFiles(workspace: string, workflow: string): { test: string; file: string }[] {
  const folder = testFolder(workflow)
  return entriesOf(path.join(workspace, folder))
    .filter((name) => SUFFIX.test(name))
    .map((name) => ({ test: name.replace(SUFFIX, ''), file: `${folder}/${name}` }))
}

/** A workflow that has gone is among them, so that its tests are not passed over in silence. */
export function testedWorkflows(workspace: string): string[] {
  return entriesOf(path.join(workspace, TESTS_FOLDER)).filter((name) => testFiles(workspace, name).length > 0)
}
