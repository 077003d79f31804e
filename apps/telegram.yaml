openapi: 3.1.0
info: {title: Telegram, summary: Send messages and files as a bot., version: '1'}

x-app:
  icon: Send
  connection:
    base_url: https://api.telegram.org
    test: /getMe
    auth: {type: bearer}
  token_path: /bot
  guide:
    - In Telegram, open https://t.me/BotFather and send it `/newbot`.
    - Choose a name for the bot. BotFather answers with its token, which looks like `123456:ABC-DEF…`.
    - Send your bot a message, or add it to a group. A bot cannot write to a person who has not written to it.
  notes:
    - Text is sent as it is. Markup is read only if you set `parse_mode`.
    - '`list_chats` gives the `chat_id` of those who wrote to the bot in the last day. It does not show messages that a worker has taken.'
  tested: A server on loopback, since Telegram publishes no description.

paths:
  /sendMessage:
    post:
      operationId: send_message
      summary: Send a message
      tags: [post, notify, chat, reply]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [chat_id, text]
              properties:
                chat_id: &chat {type: string, description: "The chat's id, or a channel's @name."}
                text: &text {type: string, description: 'Up to 4,096 characters.'}
                parse_mode: &markup
                  type: string
                  enum: [HTML, MarkdownV2]
                  description: Leave it out to send the text as it is.
                reply_parameters:
                  description: The message that this one answers.
                  required: [message_id]
                  properties: {message_id: {type: integer}}
                message_thread_id: &topic {type: integer, description: 'The topic, in a group that has topics.'}
                disable_notification: &silent {type: boolean, description: Send it without a sound.}
                reply_markup: &buttons {type: object, description: 'Buttons, as Telegram takes them.'}
      x-stepwell: &result {give: '{{ reply.result }}'}
      responses: &message
        '200':
          description: The message.
          content:
            application/json:
              schema:
                additionalProperties: true
                properties:
                  message_id: {type: integer}
                  date: {type: integer}
                  text: {type: string}
                  chat: &about
                    additionalProperties: true
                    properties: {id: {type: integer}, type: {type: string}, title: {type: string}, first_name: {type: string}}
  /sendDocument:
    post:
      operationId: send_file
      summary: Send a file
      tags: [document, attachment, upload]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              required: [chat_id, document]
              properties:
                chat_id: *chat
                document: {type: string, format: binary, description: Up to 50 MB.}
                caption: &caption {type: string, description: 'Up to 1,024 characters.'}
                message_thread_id: *topic
                disable_notification: *silent
      x-stepwell: *result
      responses: *message
  /sendPhoto:
    post:
      operationId: send_photo
      summary: Send a photo
      tags: [picture, image]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              required: [chat_id, photo]
              properties:
                chat_id: *chat
                photo: {type: string, format: binary, description: Up to 10 MB.}
                caption: *caption
                message_thread_id: *topic
                disable_notification: *silent
      x-stepwell: *result
      responses: *message
  /editMessageText:
    post:
      operationId: edit_message
      summary: Edit a message
      tags: [update, change]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [chat_id, message_id, text]
              properties:
                chat_id: *chat
                message_id: {type: integer}
                text: *text
                parse_mode: *markup
                reply_markup: *buttons
      x-stepwell: *result
      responses: *message
  /getUpdates:
    get:
      operationId: list_chats
      summary: List the chats that wrote to the bot
      tags: [find, chat id]
      x-stepwell:
        give: >-
          {{ reply.result.map(one, [?one.?message, ?one.?channel_post, ?one.?my_chat_member]).flatten()
          .map(one, one.chat).distinct() }}
      responses:
        '200':
          description: The chats.
          content: {application/json: {schema: {items: *about}}}
