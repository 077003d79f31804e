import path from 'node:path'
import { APP_ROOT } from '../../workspace/home.ts'

/** What libraries read from disk, and so cannot be bundled. The build copies these from `node_modules`. */
export const PACKAGE_DATA = {
  characterMaps: 'pdfjs-dist/cmaps',
  fonts: 'pdfjs-dist/standard_fonts',
  tesseract: 'tesseract.js-core/tesseract-core-simd-lstm.wasm',
  tesseractLicense: 'tesseract.js-core/LICENSE',
  english: '@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz',
}

export const BUILT_DATA = 'out/main/data'

export function dataPath(name: keyof typeof PACKAGE_DATA): string {
  return path.join(APP_ROOT, import.meta.filename.endsWith('.ts') ? 'node_modules' : BUILT_DATA, PACKAGE_DATA[name])
}
