// The names and functions of expressions, in the words that completion and hover use.

export const NAMES: Record<string, string> = {
  item: 'The item of the list',
  index: 'The item’s place, from 0',
  output: 'What this link’s step gave',
  steps: 'The steps before',
  incoming: 'What the links brought',
  input: 'The run’s input text',
  inputs: 'The run’s named inputs',
  run: 'The run’s id and times',
  round: 'How often the loop went back',
}

export const FUNCTIONS: Record<string, string> = {
  size: 'The length of a text or list',
  has: 'Whether a key is there',
  string: 'A value as text',
  double: 'A value as a number',
  int: 'A value as a whole number',
  bool: 'A text as true or false',
  resultOf: 'A step’s data, or else its text',
  timestamp: 'A text, or Unix seconds, as a time',
  duration: 'A text such as "48h" as a span',
}

export const TEXT_METHODS: Record<string, string> = {
  contains: 'Whether a text is in it',
  startsWith: 'Whether it starts so',
  endsWith: 'Whether it ends so',
  matches: 'Whether a pattern fits',
  trim: 'Without spaces around it',
  split: 'Its pieces, as a list',
  replace: 'With one text for another',
  substring: 'From one place to another',
  lowerAscii: 'In lower case',
  upperAscii: 'In upper case',
  indexOf: 'Where a text first is',
  lastIndexOf: 'Where a text last is',
  charAt: 'The character at a place',
  reverse: 'Back to front',
  format: 'With a list filled in',
  size: 'Its length',
}

export const LIST_METHODS: Record<string, string> = {
  filter: 'The items that pass a test',
  map: 'Each item, changed',
  exists: 'Whether any item passes',
  all: 'Whether every item passes',
  exists_one: 'Whether just one passes',
  join: 'Its texts as one',
  size: 'How many items it has',
}

export const TAKES_NOTHING = ['trim', 'lowerAscii', 'upperAscii', 'reverse', 'size']
