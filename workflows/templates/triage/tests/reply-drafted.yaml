description: A question gets a draft in its thread, and a flag
input: |-
  From: customer@example.com
  To: me@example.com
  Date: 2026-12-31T13:15:17Z
  Subject: Order 1042

  When will my shelves be sent?
data:
  id: work/INBOX/1798722917-c4f5168bfe06b16d
  from: customer@example.com
  from_name: null
  to:
    - me@example.com
  cc: []
  subject: Order 1042
  date: 2026-12-31T13:15:17Z
  text: When will my shelves be sent?
  attachments: []
  reply_to: customer@example.com
  unread: true
  flagged: false
  message_id: <90dd069d-f86a-4bd5-8624-dd63fdf52bae@example.com>
  references: []
run:
  id: ry1qvmzv328v
  started: 2026-12-31T13:15:21.750Z
  date: 2026-12-31
  last_success: null
trigger:
  id: work/INBOX/1798722917-c4f5168bfe06b16d
  from: customer@example.com
  from_name: null
  to:
    - me@example.com
  cc: []
  subject: Order 1042
  date: 2026-12-31T13:15:17Z
  text: When will my shelves be sent?
  attachments: []
  reply_to: customer@example.com
  unread: true
  flagged: false
  message_id: <90dd069d-f86a-4bd5-8624-dd63fdf52bae@example.com>
  references: []

steps:
  source: { type: exclusive }
  newest: { type: read_mail }
  mail: { type: set }
  save: { type: save_file }
  label:
    type: extract
    calls:
      - model: local/test
        system: |-
          - label
          - reply: For "answer", a short reply in the mail's language. Promise nothing, and put what you do not know in [brackets]

          {"type":"object","properties":{"label":{"anyOf":[{"type":"string","enum":["answer","invoices","newsletters","notifications","other"]},{"type":"null"}]},"reply":{"anyOf":[{"type":"string"},{"type":"null"}]}},"required":["label","reply"],"additionalProperties":false}
        tools: []
        prompt: |-
          Label this mail. It is "answer" only if a person wrote it and is waiting for a reply.

          <input>
          From: customer@example.com
          Subject: Order 1042

          When will my shelves be sent?
          </input>
        reply: '{"label":"answer","reply":"Thank you for asking. The shelves will be sent on [date]."}'
  draft:
    type: email
    request:
      draft: true
      to:
        - customer@example.com
      subject: "Re: Order 1042"
      body: Thank you for asking. The shelves will be sent on [date].
      in_reply_to:
        id: work/INBOX/1798722917-c4f5168bfe06b16d
        from: customer@example.com
        from_name: null
        to:
          - me@example.com
        cc: []
        subject: Order 1042
        date: 2026-12-31T13:15:17Z
        text: When will my shelves be sent?
        attachments: []
        reply_to: customer@example.com
        unread: true
        flagged: false
        message_id: <90dd069d-f86a-4bd5-8624-dd63fdf52bae@example.com>
        references: []
  flag:
    type: update_mail
    request:
      message:
        id: work/INBOX/1798722917-c4f5168bfe06b16d
        from: customer@example.com
        from_name: null
        to:
          - me@example.com
        cc: []
        subject: Order 1042
        date: 2026-12-31T13:15:17Z
        text: When will my shelves be sent?
        attachments: []
        reply_to: customer@example.com
        unread: true
        flagged: false
        message_id: <90dd069d-f86a-4bd5-8624-dd63fdf52bae@example.com>
        references: []
      flag: true
      input: |-
        {
          "label": "answer",
          "reply": "Thank you for asking. The shelves will be sent on [date]."
        }
  file: { type: update_mail }

expect:
  status: done
  branches:
    - source -> mail
    - label -> draft
  output: |-
    {
      "label": "answer",
      "reply": "Thank you for asking. The shelves will be sent on [date]."
    }
  data:
    label: answer
    reply: Thank you for asking. The shelves will be sent on [date].
