// Which folder may import which. After a change here, `npm run format` writes the linter's rules again.

/**
 * @typedef {object} Side
 * @property {string[][]} layers From the top down. A folder may import those in later rows, and none in its own.
 * @property {number} depth How far down in a listed folder its files may lie. At 1, each subfolder needs a row.
 * @property {boolean} hasNode Whether it may import Node's modules.
 * @property {string[]} refused Packages that it may not import.
 * @property {Record<string, string[]>} [only] Folders and packages that none but these may import.
 */

/**
 * Any of them may import `#shared/…`. Tests, and folders named `testing`, may import anything.
 * @type {Record<string, Side>}
 */
export const SIDES = {
  shared: {
    depth: 4,
    hasNode: false,
    refused: ['electron', 'react', 'react-dom', 'zustand', '@xyflow'],
    layers: [['.']],
  },
  electron: {
    depth: 3,
    hasNode: true,
    refused: ['react', 'react-dom'],
    only: {
      electron: ['main.ts', 'preload.ts', 'desktop'],
      desktop: ['main.ts'],
      store: ['service', 'engine/cluster', 'engine/local'],
    },
    layers: [
      ['main.ts', 'preload.ts', 'cli.ts'],
      ['desktop', 'cli'],
      ['server'],
      ['service'],
      ['engine/cluster'],
      ['engine/local', 'engine/replay', 'triggers'],
      ['engine/execution'],
      ['steps'],
      ['agents'],
      ['connectors'],
      ['store'],
      ['workspace'],
    ],
  },
  renderer: {
    depth: 1,
    hasNode: false,
    refused: ['electron'],
    layers: [
      ['main.tsx'],
      ['app'],
      ['studio', 'chat', 'imports'],
      ['agents'],
      ['editor'],
      ['editor/inspector'],
      ['editor/routes'],
      ['editor/canvas', 'editor/code'],
      ['compose', 'triggers', 'servers', 'debug'],
      ['connections'],
      ['runs'],
      ['tasks', 'settings'],
      ['files', 'forms', 'secrets', 'controls'],
      ['core'],
      ['ui'],
    ],
  },
}
