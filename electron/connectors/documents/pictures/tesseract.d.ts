/** The part of Tesseract's WebAssembly build that is used here. */
declare module 'tesseract.js-core/tesseract-core-simd-lstm.js' {
  export interface Engine {
    /** 0 if it worked. */
    Init(folder: string, languages: string, mode: number): number
    SetVariable(name: string, value: string): boolean
    /** Reads `/input`, turned as that EXIF orientation says and then by the angle, in radians. 0 if it worked. */
    SetImageFile(orientation: number, angle: number): number
    FindLines(): number
    GetGradient(): number
    Recognize(monitor: null): number
    GetJSONText(): string
    End(): void
  }

  export interface Core {
    FS: { writeFile(path: string, bytes: Uint8Array): void }
    TessBaseAPI: new () => Engine
  }

  export default function load(options: { wasmBinary: Uint8Array; print(): void; printErr(): void }): Promise<Core>
}
