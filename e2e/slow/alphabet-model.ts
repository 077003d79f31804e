import fs from 'node:fs'

// A Llama model of one small layer with made-up weights, in the GGUF format. It only recites the alphabet, but the
// streaming, the token counts and the errors around it are the real server's own.

const WIDTH = 32
const TYPE = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 }
const TOKEN = { normal: 1, unknown: 2, control: 3, byte: 6 }

const binary = (Kind, ...values) => Buffer.from(Kind.from(values).buffer)
const size = (count) => binary(BigUint64Array, BigInt(count))
const ENCODERS = {
  uint32: (value) => binary(Uint32Array, value),
  int32: (value) => binary(Int32Array, value),
  float32: (value) => binary(Float32Array, value),
  string: (value) => Buffer.concat([size(Buffer.byteLength(value)), Buffer.from(value)]),
}
const { uint32, string } = ENCODERS

function fact(key, type, value) {
  const content = Array.isArray(value)
    ? [uint32(TYPE.array), uint32(TYPE[type]), size(value.length), ...value.map(ENCODERS[type])]
    : [uint32(TYPE[type]), ENCODERS[type](value)]
  return Buffer.concat([string(key), ...content])
}

export function writeAlphabetModel(file: string, context = 4096) {
  const letters = [...'▁abcdefghijklmnopqrstuvwxyz']
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`)
  const tokens = ['<unk>', '<s>', '</s>', ...bytes, ...letters]
  const kinds = [
    TOKEN.unknown,
    TOKEN.control,
    TOKEN.control,
    ...bytes.map(() => TOKEN.byte),
    ...letters.map(() => TOKEN.normal),
  ]

  // Every layer adds nothing, so the next token depends on the last alone. A letter leads to the next one in the
  // alphabet, "z" to the end, and anything else to "a".
  const column = (token) => Math.max(0, letters.indexOf(token))
  const follows = (token) => (token === '</s>' ? letters.length - 1 : letters.indexOf(token) - 1)
  const oneHot = (place, height) => Array.from({ length: WIDTH }, (_, index) => (index === place ? height : 0))
  const square = { shape: [WIDTH, WIDTH], values: new Array(WIDTH * WIDTH).fill(0) }
  const norm = { shape: [WIDTH], values: new Array(WIDTH).fill(1) }
  const tensors = Object.entries({
    token_embd: { shape: [WIDTH, tokens.length], values: tokens.flatMap((token) => oneHot(column(token), 1)) },
    output: { shape: [WIDTH, tokens.length], values: tokens.flatMap((token) => oneHot(follows(token), 10)) },
    output_norm: norm,
    ...Object.fromEntries(['attn_norm', 'ffn_norm'].map((name) => [`blk.0.${name}`, norm])),
    ...Object.fromEntries(
      ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'].map((name) => [
        `blk.0.${name}`,
        square,
      ]),
    ),
  })

  const facts = [
    fact('general.architecture', 'string', 'llama'),
    ...Object.entries({
      context_length: context,
      embedding_length: WIDTH,
      feed_forward_length: WIDTH,
      block_count: 1,
      'attention.head_count': 1,
    }).map(([key, value]) => fact(`llama.${key}`, 'uint32', value)),
    fact('llama.attention.layer_norm_rms_epsilon', 'float32', 1e-5),
    fact('tokenizer.ggml.model', 'string', 'llama'),
    fact('tokenizer.ggml.tokens', 'string', tokens),
    fact('tokenizer.ggml.token_type', 'int32', kinds),
    fact(
      'tokenizer.ggml.scores',
      'float32',
      tokens.map(() => 0),
    ),
  ]

  const data = tensors.map(([, { values }]) => binary(Float32Array, ...values))
  const index = tensors.map(([name, { shape }], place) =>
    Buffer.concat([
      string(`${name}.weight`),
      uint32(shape.length),
      ...shape.map(size),
      uint32(0),
      size(Buffer.concat(data.slice(0, place)).length),
    ]),
  )
  const head = Buffer.concat([
    Buffer.from('GGUF'),
    uint32(3),
    size(tensors.length),
    size(facts.length),
    ...facts,
    ...index,
  ])
  // The weights begin at a multiple of 32 bytes.
  fs.writeFileSync(file, Buffer.concat([head, Buffer.alloc(-head.length & 31), ...data]))
}
