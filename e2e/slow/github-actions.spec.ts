import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from '@playwright/test'
import { parse } from 'yaml'
import { ROOT } from '../support/app.ts'

const workflow = fs.readFileSync(path.join(ROOT, '.github/workflows/build.yml'), 'utf8')

test('actionlint finds nothing in the workflow, and does find a misspelt name', () => {
  const lint = (input) => spawnSync(process.env.STEPWELL_ACTIONLINT, ['-no-color', '-'], { input, encoding: 'utf8' })
  expect(lint(workflow)).toMatchObject({ status: 0, stdout: '' })
  expect(lint(workflow.replace('matrix.os', 'matrix.system')).stdout).toContain('"system" is not defined')
})

test('signing is demanded with a certificate, and without one no empty name is passed on', () => {
  test.skip(process.platform === 'win32', 'It needs bash.')
  const { run } = parse(workflow).jobs.package.steps.find(({ env }) => env?.CSC_LINK)
  const calls = (CSC_LINK) =>
    spawnSync('bash', ['-ec', `npm() { echo "$*"; printenv CSC_LINK || echo unset; }\n${run}`], {
      env: { PATH: process.env.PATH, CSC_LINK },
      encoding: 'utf8',
    }).stdout
  expect(calls('a.p12')).toBe('run dist -- -c.forceCodeSigning=true\na.p12\n')
  expect(calls('')).toBe('run dist\nunset\n')
})
