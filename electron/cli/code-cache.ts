import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import vm from 'node:vm'
import { crc32 } from 'node:zlib'

// Node's own compile cache is made before a file has run, so it lacks nearly every function, and each start compiles
// those again. This one is made as a command ends, with all that it has called.

const OPENING = Buffer.from('(function (exports, require, module, __filename, __dirname) {')
const CLOSING = Buffer.from('\n})')

/** V8's bytes, and the commands whose functions are among them. */
interface Cached {
  commands: string[]
  code: Buffer
}

/** V8 would run damaged code, or that of another source of the same length. */
function checksum(source: Buffer, code: Buffer): number {
  return crc32(code, crc32(source))
}

function readCached(file: string, source: Buffer): Cached | undefined {
  try {
    const bytes = fs.readFileSync(file)
    const end = bytes.indexOf('\n')
    const { commands, sum } = JSON.parse(bytes.toString('utf8', 0, end))
    const code = bytes.subarray(end + 1)
    return sum === checksum(source, code) ? { commands, code } : undefined
  } catch {
    return undefined
  }
}

function writeCached(file: string, source: Buffer, { commands, code }: Cached): void {
  const head = Buffer.from(`${JSON.stringify({ commands, sum: checksum(source, code) })}\n`)
  const partial = `${file}.${process.pid}`
  try {
    fs.writeFileSync(partial, Buffer.concat([head, code]), { mode: 0o600, flag: 'wx' })
    fs.renameSync(partial, file)
  } catch {
    // The next start is only slower.
    fs.rm(partial, () => undefined)
  }
}

/** Compiles a CommonJS file with the cache in `folder`. Call `save` once the command has done its work. */
export function compileCached(
  file: string,
  folder: string,
  command: string,
): { run(module: Pick<NodeJS.Module, 'exports'>): void; save(): void } {
  const source = Buffer.concat([OPENING, fs.readFileSync(file), CLOSING])
  const cacheFile = path.join(folder, `stepwell-${path.basename(file)}.code`)
  const cached = readCached(cacheFile, source)
  const script = new vm.Script(source.toString(), {
    filename: file,
    cachedData: cached?.code,
    // Node prints a warning when this is used. The build turns an `import()` of a file of ours into `require`.
    importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
  })
  const commands = cached && !script.cachedDataRejected ? cached.commands : []
  return {
    run: (module) =>
      script
        .runInThisContext()
        .call(module.exports, module.exports, createRequire(file), module, file, path.dirname(file)),
    save() {
      if (!commands.includes(command))
        writeCached(cacheFile, source, { commands: [...commands, command], code: script.createCachedData() })
    },
  }
}
