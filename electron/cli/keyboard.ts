import fs from 'node:fs'
import { createInterface, type Interface, type ReadLineOptions } from 'node:readline/promises'
import { ReadStream } from 'node:tty'

/**
 * To Windows, Electron is a program with windows. It joins its parent's console to write there, and its standard input
 * stays empty, so the keys are read from the console itself. Undefined if there is none, or input was piped in.
 */
function openConsole(): number | undefined {
  if (process.platform !== 'win32' || process.stdin.isTTY) return undefined
  try {
    // Reading key by key, with no echo, takes the right to write.
    return fs.fstatSync(0).isCharacterDevice() ? fs.openSync('\\\\.\\CONIN$', 'r+') : undefined
  } catch {
    return undefined
  }
}

export function hasKeyboard(): boolean {
  const descriptor = openConsole()
  if (descriptor !== undefined) fs.closeSync(descriptor)
  return descriptor !== undefined || process.stdin.isTTY === true
}

/** Whether a person would see a question, and could answer it. */
export function canAsk(): boolean {
  return process.stderr.isTTY === true && hasKeyboard()
}

export function readKeyboard(options: Omit<ReadLineOptions, 'input'>): Interface {
  const descriptor = openConsole()
  if (descriptor === undefined) return createInterface({ input: process.stdin, ...options })
  const input = new ReadStream(descriptor)
  // Unlike standard input, it would go on reading and keep the process alive.
  return createInterface({ input, ...options }).once('close', () => input.destroy())
}
