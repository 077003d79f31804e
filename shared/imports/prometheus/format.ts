import { isObject, type Json } from '../../value.ts'
import { defineImportFormat } from '../definition.ts'

function isTemplate(value: Json): boolean {
  return (
    isObject(value) && Array.isArray(value.steps) && value.steps.some((step) => isObject(step) && 'skill_id' in step)
  )
}

export const prometheus = defineImportFormat({
  title: 'a Prometheus template',
  label: 'Prometheus templates',
  hint: 'Prometheus templates (`steps[].skill_id`)',
  takesAgent: true,
  reads: 'data',
  detect: (data) =>
    Array.isArray(data) ? data.some(isTemplate) : isTemplate(data) || (isObject(data) && Array.isArray(data.workflows)),
  convert: async (root, surroundings) => (await import('./templates.ts')).templatesIn(root, surroundings),
})
