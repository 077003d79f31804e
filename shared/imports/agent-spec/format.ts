import { isObject } from '../../value.ts'
import { defineImportFormat } from '../definition.ts'

export const agentSpec = defineImportFormat({
  title: 'an agent spec',
  label: 'an agent spec',
  hint: 'agent specs (`agent.workflow`)',
  reads: 'data',
  detect(data) {
    if (!isObject(data)) return false
    if (isObject(data.agent) && 'workflow' in data.agent) return true
    return Array.isArray(data.workflow) && data.workflow.some((step) => isObject(step) && 'step' in step)
  },
  async convert(root, surroundings) {
    const { agentSpecWorkflow } = await import('./workflow.ts')
    return [{ id: 'workflow', entry: root, read: (entry) => agentSpecWorkflow(entry, surroundings) }]
  },
})
