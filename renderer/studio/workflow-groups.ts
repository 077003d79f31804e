import type { WorkflowListing } from '#shared/api.ts'

type Listed = Pick<WorkflowListing, 'workflow' | 'title' | 'description' | 'category'>

/** Without letter case or accents. */
function plain(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()
}

/** The workflows that have every typed word, by category. Those with none come last, under the heading `''`. */
export function groupsOf<T extends Listed>(workflows: readonly T[], typed: string): { heading: string; listed: T[] }[] {
  const words = plain(typed).split(/\s+/)
  const found = workflows.filter(({ workflow, title, description, category }) => {
    const text = plain([`/${workflow}`, title, description, category].join(' '))
    return words.every((word) => text.includes(word))
  })
  return [...Map.groupBy(found, ({ category }) => category?.trim().toLowerCase() ?? '').values()]
    .map((listed) => ({ heading: listed[0]?.category?.trim() ?? '', listed }))
    .sort((a, b) => Number(!a.heading) - Number(!b.heading) || a.heading.localeCompare(b.heading))
}
