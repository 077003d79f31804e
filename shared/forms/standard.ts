import { isObject, isSame, type Json, type JsonObject, mapValues, toText } from '../value.ts'

/** Our own variant of a ChoicePicker, whose answer is one value. A2UI's two always give a list. */
export const SINGLE_CHOICE = 'singleSelection'

const TEXT_KEYS = ['text', 'label', 'title', 'description']

/** A template that stands alone gives a value of any type, though A2UI wants text. */
function asText(value: Json): Json {
  const isDynamic = isObject(value) && ('path' in value || 'call' in value)
  return isDynamic ? value : toText(value ?? '')
}

function standardCheck(check: Json): Json {
  if (!isObject(check) || 'condition' in check || !('call' in check)) return check
  const { message, ...condition } = check
  return message === undefined ? { condition } : { condition, message }
}

/** To A2UI an unticked box has a value, so `required` would never fail on it. */
function demandTick(check: Json, box: Json | undefined): Json {
  const { call, args } = isObject(check) && isObject(check.condition) ? check.condition : { call: null, args: null }
  const isOfBox = call === 'required' && isObject(args) && isObject(box) && isSame(args.value, box)
  return isOfBox && isObject(check) ? { ...check, condition: box } : check
}

function standardOption(option: Json): Json {
  if (typeof option === 'number') return { label: String(option), value: String(option) }
  if (typeof option === 'string') return option.includes('{{') ? option : { label: option, value: option }
  if (!isObject(option)) return option
  // A record from a run may have other keys, and one called "path" would make a binding of it.
  const kept = Object.entries(option).filter(([key]) => key === 'label' || key === 'value')
  return mapValues(Object.fromEntries(kept), asText)
}

/** A component as A2UI spells it, from the looser spellings that files and templates give. */
export function standardComponent(component: JsonObject): JsonObject {
  return mapValues(component, (value, key) => {
    if (TEXT_KEYS.includes(key)) return asText(value)
    if (key === 'variant' && value === SINGLE_CHOICE && component.component === 'ChoicePicker')
      return 'mutuallyExclusive'
    if (!Array.isArray(value)) return value
    const box = component.component === 'CheckBox' ? component.value : undefined
    if (key === 'checks') return value.map((check) => demandTick(standardCheck(check), box))
    if (key === 'options') return value.map(standardOption)
    return key === 'tabs' ? value.map((tab) => (isObject(tab) ? standardComponent(tab) : tab)) : value
  })
}
