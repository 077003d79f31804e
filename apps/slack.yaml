openapi: 3.1.0
info: {title: Slack, summary: Post messages and read channels., version: '1'}

x-app:
  icon: Hash
  connection:
    base_url: https://slack.com/api
    test: /auth.test
    auth: {type: bearer}
  errors:
    at: error
    credentials: [not_authed, invalid_auth, token_revoked, token_expired, account_inactive]
    unsure: [fatal_error, internal_error, request_timeout]
    cures:
      not_in_channel: Invite the app to the channel, with /invite there.
      channel_not_found: Give the channel's id. The app has to be invited to a private channel.
      missing_scope: Add the scope under OAuth & Permissions at api.slack.com/apps, and install the app again.
      is_archived: The channel is archived.
  guide:
    - At https://api.slack.com/apps choose Create New App › From scratch, and pick your workspace.
    - Under OAuth & Permissions, add the Bot Token Scope `chat:write`. The other actions need `channels:read`, `channels:history`, `reactions:write`, `users:read` and `users:read.email`.
    - Press Install to Workspace, and copy the Bot User OAuth Token, which begins with `xoxb-`.
    - In each channel that it should use, type `/invite` and the app's name.
  notes:
    - 'Text is posted as it is, and mentions nobody. With `format: styled`, Slack reads `*bold*` and the like. With `format: raw` it reads mentions and links too, such as `<@U123>` and `<!channel>`.'
    - Slack answers most failures with status 200. They fail the step all the same, in Call an API too.
    - Private channels need `groups:read` and `groups:history`.
  tested: A validating mock of APIs.guru's copy of Slack's own description, and a server on loopback for its errors and pages.

paths:
  /chat.postMessage:
    post:
      operationId: post_message
      summary: Post a message
      tags: [send, notify, reply, chat]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              required: [channel, text]
              properties:
                channel: {type: string, description: "A channel's name or id, or a person's id."}
                text: {type: string}
                thread_ts: {type: string, description: The ts of the message to reply to.}
                format:
                  type: string
                  enum: [text, styled, raw]
                  description: Text is posted as it is. Styled reads *bold* and the like. Raw reads mentions and links too.
      x-stepwell:
        let:
          format: '{{ body.?format.orValue("text") }}'
          text: >-
            {{ format == "raw" ? body.text
            : body.text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") }}
        send:
          form:
            channel: '{{ body.channel }}'
            text: >-
              {{ size(text) > 40000 ? refuse("Slack cuts a message off at 40,000 characters. Send it in parts.") : text }}
            mrkdwn: '{{ format != "text" }}'
            # A ts that has been a number has lost its last zeros, and would lead to no thread.
            thread_ts: '{{ isEmpty(body.?thread_ts) ? null : "%.6f".format([double(body.thread_ts)]) }}'
        give: {channel: '{{ reply.channel }}', ts: '{{ reply.ts }}'}
      responses:
        '200':
          description: Where the message is.
          content: {application/json: {schema: {properties: {channel: {type: string}, ts: {type: string}}}}}
  /conversations.history:
    get:
      operationId: list_messages
      summary: Read a channel's messages
      description: The latest comes first.
      tags: [list, history, get]
      parameters:
        - &channel {name: channel, in: query, required: true, description: "The channel's id.", schema: {type: string}}
        - {name: since, in: query, description: 'A day or a time, such as 2027-01-31T09:00.', schema: {type: string}}
      x-pages: &pages {type: cursor, parameter: cursor, next: response_metadata.next_cursor, items: messages}
      x-stepwell:
        send:
          url: /conversations.history?limit=200
          query:
            channel: '{{ args.channel }}'
            oldest: '{{ isEmpty(args.?since) ? null : int(timestamp(instant(args.since))) }}'
        let: &names
          messages: >-
            {{ reply.map(one, merge(one, {"text":
            one.?text.orValue("").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")})) }}
        give: '{{ messages }}'
      responses: &messages
        '200':
          description: The messages.
          content:
            application/json:
              schema:
                items:
                  additionalProperties: true
                  properties: {ts: {type: string}, user: {type: string}, text: {type: string}, thread_ts: {type: string}}
  /conversations.replies:
    get:
      operationId: list_replies
      summary: Read a thread
      tags: [replies, messages]
      parameters:
        - *channel
        - {name: ts, in: query, required: true, description: "The ts of the thread's first message.", schema: {type: string}}
      x-pages: *pages
      x-stepwell:
        send:
          url: /conversations.replies?limit=200
          query: {channel: '{{ args.channel }}', ts: '{{ "%.6f".format([double(args.ts)]) }}'}
        let: *names
        # Every page begins with the thread's first message.
        give: '{{ isEmpty(messages) ? [] : [messages[0]] + messages.filter(one, one.ts != messages[0].ts) }}'
      responses: *messages
  /conversations.list?exclude_archived=true&limit=200:
    get:
      operationId: list_channels
      summary: List the channels
      tags: [find]
      parameters:
        - name: types
          in: query
          explode: false
          description: Left out, the public ones are listed.
          schema: {items: {type: string, enum: [public_channel, private_channel]}}
      x-pages: {<<: *pages, items: channels}
      x-stepwell: {}
      responses:
        '200':
          description: The channels.
          content:
            application/json:
              schema:
                items:
                  additionalProperties: true
                  properties: {id: {type: string}, name: {type: string}, is_member: {type: boolean}}
  /users.lookupByEmail:
    get:
      operationId: find_user
      summary: Find a person by their email address
      tags: [user, member, look up]
      parameters:
        - {name: email, in: query, required: true, schema: {type: string}}
      x-stepwell: {give: '{{ reply.user }}'}
      responses:
        '200':
          description: The person.
          content:
            application/json:
              schema:
                additionalProperties: true
                properties: {id: {type: string}, name: {type: string}, real_name: {type: string}}
  /reactions.add:
    post:
      operationId: add_reaction
      summary: React to a message
      tags: [add, emoji, reaction]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              required: [channel, timestamp, name]
              properties:
                channel: {type: string, description: "The channel's id."}
                timestamp: {type: string, description: "The message's ts."}
                name: {type: string, description: "The emoji's name, without colons, such as eyes."}
      responses:
        '200':
          description: It is added.
          content: {application/json: {schema: {properties: {ok: {type: boolean}}}}}
