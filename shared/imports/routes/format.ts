import { defineImportFormat } from '../definition.ts'
import { ROUTE_HEADING } from './heading.ts'

export const routes = defineImportFormat({
  title: 'a Response Condition’s list of routes',
  label: 'a list of routes',
  hint: 'lists of routes (`Route 1:`)',
  // It looks like YAML, but a value such as `ERROR:` makes it none.
  reads: 'text',
  detect(text) {
    const [firstLine = ''] = text.trimStart().split(/[\r\n]/, 1)
    return ROUTE_HEADING.test(firstLine.trim())
  },
  convert: async (text) => (await import('./lists.ts')).routeListsIn(text),
})
