openapi: 3.1.0
info: {title: ntfy, summary: Send a notification to your phone., version: '1'}

x-app:
  icon: Bell
  connection:
    base_url: https://ntfy.sh
    test: /v1/account
  guide:
    - Install the ntfy app on your phone, and subscribe to a topic.
    - On ntfy.sh, anyone who knows a topic's name can read it. Choose one that is hard to guess. It needs no sign-in.
    - For a server of your own, give its address. For a protected topic, sign in with a bearer token from Account › Access tokens in ntfy's web app.
  notes:
    - Text is sent as it is. Markdown is read only if you set `markdown`.
  tested: A real ntfy server.

paths:
  /:
    post:
      operationId: send_notification
      summary: Send a notification
      tags: [push, notify, publish, message, phone, alert]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [topic, message]
              properties:
                topic: &topic {type: string, description: 'Letters, digits, - and _.'}
                message: {type: string, description: 'Up to 4,095 bytes.'}
                title: {type: string}
                priority: {type: integer, enum: [1, 2, 3, 4, 5], description: 'From 1, which is silent, to 5. It is usually 3.'}
                tags: {items: {type: string}, description: 'One that names an emoji, such as warning, is shown as that.'}
                click: {type: string, description: The address that a tap opens.}
                markdown: {type: boolean, description: Read the message as Markdown.}
                actions: {items: {type: object}, description: 'Up to three buttons, as ntfy takes them.'}
      x-stepwell:
        send:
          json: >-
            {{ isEmpty(body.message) ? refuse("The message is empty, and ntfy would send the word triggered.")
            : size(bytes(body.message)) > 4095 ? refuse("The message has over 4,095 bytes, and ntfy would make a file of it. Shorten it.")
            : body }}
      responses:
        '200':
          description: The notification.
          content:
            application/json:
              schema:
                additionalProperties: true
                properties:
                  id: {type: string}
                  time: {type: integer}
                  topic: {type: string}
                  message: {type: string}
