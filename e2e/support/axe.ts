import AxeBuilder from '@axe-core/playwright'

/** What axe finds wrong, a line for each element. Electron cannot open the extra page that its newer mode needs. */
export async function axeFindings(page, within = 'body') {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'] })
    .include(within)
    .analyze()
  return violations.flatMap(({ id, impact, nodes }) =>
    nodes.map(({ html, any }) => `${impact} ${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ''}`),
  )
}
