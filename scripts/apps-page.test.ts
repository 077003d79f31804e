import { expect, test } from 'vitest'
import { descriptionInFile } from '../electron/connectors/connections/description-files.ts'
import { APPS, appFile } from '../electron/workspace/apps.ts'

const HEAD = `# Ready-made apps

These apps need only your credentials. Add a step and type what it should do, such as "slack post". If the app is not
connected yet, its dialog opens, with the guide below. Studio › Connections adds one too.

\`\`\`yaml
# .agents/connections/slack.yaml
app: slack
auth: {token: "{secrets:slack_token}"}
\`\`\`

\`\`\`yaml
- id: tell
  type: action
  connection: slack
  operation: post_message
  arguments:
    body: {channel: "#sales", text: "{{ incoming.text }}"}
\`\`\`

- The app supplies the rest of the [connection](connections.md), and a key in your file takes the place of the app's.
  Google's apps take \`auth: {client_id, client_secret}\`: Stepwell has no OAuth client, so you make your own.
- The steps are [actions](actions.md). One that lists things gives the items of all pages as one list, or with \`all_pages: false\` those of the first.
- A step fails if what it is to find things by, such as a name, comes out empty or null, since it would find them all. A time such as \`since\` may be null.
- For anything else that an app's API does, use Call an API with the same connection.
- Only Gitea and ntfy are tested against the real service.

Arguments in bold are needed. This page is made from the files in \`apps/\`, by \`npm run test:unit -- apps-page -u\`.`

function row({ id, title, parameters, body }) {
  const { properties = {}, required = [] } = body?.schema ?? {}
  const names = [
    ...parameters.map(({ key, isRequired, schema }) => [key, isRequired && schema.default === undefined]),
    ...Object.keys(properties).map((key) => [`body.${key}`, required.includes(key)]),
  ]
  return `| \`${id}\` | ${title} | ${names.map(([name, isNeeded]) => (isNeeded ? `**\`${name}\`**` : `\`${name}\``)).join(', ')} |`
}

function section(name) {
  const { title, guide, notes, tested } = APPS.get(name)
  const { operations, read } = descriptionInFile(appFile(name))
  return [
    `## ${title}`,
    `Its connection has \`app: ${name}\`. To get its credentials:`,
    guide.map((step, at) => `${at + 1}. ${step}`).join('\n'),
    ['| Action | Does | Arguments |', '|---|---|---|', ...operations.map(read).map(row)].join('\n'),
    [...notes, `**Tested against:** ${tested}`].map((note) => `- ${note}`).join('\n'),
  ]
}

test('the page of apps is that of their files', async () => {
  await expect(`${[HEAD, ...APPS.names().flatMap(section)].join('\n\n')}\n`).toMatchFileSnapshot('../docs/apps.md')
})
