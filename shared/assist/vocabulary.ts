// The names and functions of expressions, in the words that completion and hover use.

export const NAMES: Record<string, string> = {
  item: 'The item of the list',
  index: 'The item’s place, from 0',
  parent_item: 'The item of the list around that one',
  output: 'What this link’s step gave',
  steps: 'The steps before',
  incoming: 'What the links brought',
  input: 'The run’s input text',
  inputs: 'The run’s named inputs',
  run: 'The run’s id and times',
  state: 'What Remember has kept',
  trigger: 'What started the run, or null for one started by hand',
  round: 'How often the loop went back',
}

export const FUNCTIONS: Record<string, string> = {
  size: 'The length of a text or list',
  has: 'Whether a key is there',
  isEmpty: 'Whether it is missing, null, blank or without items',
  day: 'The day of a date or a time, as 2027-01-31',
  string: 'A value as text',
  double: 'A value as a number',
  int: 'A value as a whole number',
  bool: 'A text as true or false',
  resultOf: 'A step’s data, or else its text',
  timestamp: 'A text, or Unix seconds, as a time',
  duration: 'A text such as "48h" as a span',
  formatTime: 'A time as text, by a pattern such as "yyyy-MM-dd"',
  toJson: 'A value as JSON text',
  fromJson: 'The value that JSON text spells',
  'math.round': 'To the nearest whole number',
  'math.floor': 'Down to a whole number',
  'math.ceil': 'Up to a whole number',
  'math.trunc': 'Without its decimals',
  'math.abs': 'Without its sign',
  'math.sign': '-1, 0 or 1',
  'math.sqrt': 'The square root',
  'math.least': 'The smallest of some numbers',
  'math.greatest': 'The largest of some numbers',
  'regex.extract': 'The first match of a pattern in a text',
  'regex.extractAll': 'Every match of a pattern in a text',
  'regex.replace': 'A text with its matches replaced',
  'base64.encode': 'A text in Base64',
  'base64.decode': 'The bytes that Base64 spells',
  'lists.range': 'The numbers from 0 up to this one',
}

/** For a value that may be missing or null. */
export const OPTIONAL_METHODS: Record<string, string> = {
  orValue: 'This instead, if it is missing or null',
  hasValue: 'Whether it is there',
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
  lower: 'In lower case',
  upper: 'In upper case',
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
  sort: 'In order',
  sortBy: 'In order of something of each item',
  distinct: 'Without repeats',
  flatten: 'With its lists opened up',
  slice: 'From one place to another',
  reverse: 'Back to front',
  first: 'Its first item, if it has one',
  last: 'Its last item, if it has one',
  sum: 'Its numbers added up',
  min: 'Its smallest item',
  max: 'Its largest item',
  join: 'Its texts as one',
  size: 'How many items it has',
}

export const TAKES_NOTHING =
  'trim lower upper reverse size sort distinct flatten first last sum min max hasValue'.split(' ')
