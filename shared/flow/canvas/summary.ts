import { conditionWords } from '../../conditions/words.ts'
import { expressionPart, type TitleOf, templateInWords } from '../../expr/labels.ts'
import type { StepDefinition } from '../../steps/definition.ts'
import { isObject, type Json, type JsonObject, mapValues, own } from '../../value.ts'

/** `stock < 5` for `item.stock < 5`. */
export function expressionInWords(source: string, titleOf?: TitleOf): string {
  return conditionWords(source) ?? fieldInWords(source, titleOf)
}

function fieldInWords(source: string, titleOf?: TitleOf): string {
  return expressionPart(source, titleOf).short
}

function withTexts(value: Json, change: (text: string) => string): Json {
  if (typeof value === 'string') return change(value)
  if (Array.isArray(value)) return value.map((item) => withTexts(item, change))
  return isObject(value) ? mapValues(value, (item) => withTexts(item, change)) : value
}

/** A step's line, with its templates and expressions in plain words: `reports/‹Today›.md`. */
export function summaryOf(definition: StepDefinition, settings: JsonObject, titleOf?: TitleOf): string | undefined {
  const inWords = mapValues(settings, (value, key) => {
    const { evaluation, control } = own(definition.settings, key) ?? {}
    const say = control === 'condition' ? expressionInWords : control === 'field' ? fieldInWords : templateInWords
    return evaluation ? withTexts(value, (text) => say(text, titleOf)) : value
  })
  return definition.summary(inWords)
}
