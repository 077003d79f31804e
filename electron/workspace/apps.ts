import fs from 'node:fs'
import path from 'node:path'
import { parse } from 'yaml'
import { APP_FILE, type App, type Apps } from '#shared/connections/app.ts'
import { APP_ROOT } from './home.ts'

const FOLDER = path.join(APP_ROOT, 'apps')

export function appFile(name: string): string {
  return path.join(FOLDER, `${name}.yaml`)
}

let names: string[] | undefined
const known = new Map<string, App>()

/** The apps that ship with Stepwell. */
export const APPS: Apps = {
  names() {
    names ??= fs.readdirSync(FOLDER).flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? [])
    return names
  },
  get(name) {
    if (!known.has(name) && APPS.names().includes(name)) {
      const file = APP_FILE.parse(parse(fs.readFileSync(appFile(name), 'utf8'), { merge: true }))
      known.set(name, { name, ...file.info, ...file['x-app'] })
    }
    return known.get(name)
  },
}
