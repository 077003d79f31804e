// Documents and questions both pass through here, and then through FTS5's tokenizer, which stems English.

export const TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"

const MOST_TERMS = 500
const STEM_LETTERS = 5

/** Accents and vowel points, which people leave out as they type. In other scripts a mark is part of the word. */
const OPTIONAL_MARKS =
  /(?<=[\p{sc=Greek}\p{sc=Cyrillic}\p{scx=Arabic}\p{sc=Hebrew}])\p{Mn}+|[\u00ad\u0640\u200c\u200d]/gu
const WORD = /[\p{L}\p{N}\p{M}\p{Co}]+/gu
const PAIRED = /((?:\p{sc=Han}|\p{scx=Hiragana}|\p{scx=Katakana}|\p{sc=Hangul})+)/u
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u
const INFLECTED = /^[\p{sc=Cyrillic}\p{sc=Greek}]+$/u
const ARABIC_ARTICLE = /^(?:[وبفك]?ال|لل)(?=..)/u

const segmenter = new Intl.Segmenter('en', { granularity: 'word' })

/** Each character and each pair. A dictionary may cut a name one way in the question and another in the document. */
function pairsOf(run: string): string[] {
  return [...run].flatMap((character, at, all) => (at > 0 ? [`${all[at - 1]}${character}`, character] : character))
}

function formsOf(word: string): string | string[] {
  if (UNSPACED.test(word)) return Array.from(segmenter.segment(word), ({ segment }) => segment)
  if (INFLECTED.test(word) && word.length > STEM_LETTERS) return [word, word.slice(0, STEM_LETTERS)]
  return word.replace(ARABIC_ARTICLE, '')
}

export function termsOf(text: string): string[] {
  const plain = text.normalize('NFKD').replace(OPTIONAL_MARKS, '').normalize('NFC').toLowerCase()
  return (plain.match(WORD) ?? []).flatMap((word) =>
    word.split(PAIRED).flatMap((run, at) => (run === '' ? [] : at % 2 === 1 ? pairsOf(run) : formsOf(run))),
  )
}

/** Any of the question's words, each in quotes so that none is FTS5's syntax. Empty if it has no word. */
export function matchOf(question: string): string {
  const terms = [...new Set(termsOf(question))].slice(0, MOST_TERMS)
  return terms.map((term) => `"${term}"`).join(' OR ')
}
