import { isObject } from '../../value.ts'
import { defineImportFormat } from '../definition.ts'

export const agency = defineImportFormat({
  title: 'an Agency workflow',
  label: 'Agency JSON',
  hint: 'Agency JSON (`workflow.format`)',
  reads: 'data',
  detect: (data) =>
    isObject(data) && (isObject(data.workflow) ? 'format' in data.workflow : 'format' in data && 'steps' in data),
  async convert(root, surroundings) {
    const { agencyWorkflow } = await import('./workflow.ts')
    return [{ id: 'workflow', entry: root, read: (entry) => agencyWorkflow(entry, surroundings) }]
  },
})
