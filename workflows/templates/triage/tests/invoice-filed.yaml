description: An invoice is filed, and its attachment saved
input: |-
  From: billing@example.com
  To: me@example.com
  Date: 2026-12-31T13:15:17Z
  Subject: Invoice P-1
  Attachments: P-1.csv

  See the file
data:
  id: work/INBOX/1798722917-8d29561091b318a5
  from: billing@example.com
  from_name: null
  to:
    - me@example.com
  cc: []
  subject: Invoice P-1
  date: 2026-12-31T13:15:17Z
  text: See the file
  attachments:
    - $file: 8f39abbc7d7fc7f0569a023d4feb79f897b8a497e1d09590ad3a000e29f3e8d6
      name: P-1.csv
      type: text/csv
      size: 23
  reply_to: billing@example.com
  unread: true
  flagged: false
  message_id: <38c928a7-12f2-4540-bcbf-fde5b994e16b@example.com>
  references: []
run:
  id: e6mwsvmrvwef
  started: 2026-12-31T13:15:20.739Z
  date: 2026-12-31
  last_success: null
trigger:
  id: work/INBOX/1798722917-8d29561091b318a5
  from: billing@example.com
  from_name: null
  to:
    - me@example.com
  cc: []
  subject: Invoice P-1
  date: 2026-12-31T13:15:17Z
  text: See the file
  attachments:
    - $file: 8f39abbc7d7fc7f0569a023d4feb79f897b8a497e1d09590ad3a000e29f3e8d6
      name: P-1.csv
      type: text/csv
      size: 23
  reply_to: billing@example.com
  unread: true
  flagged: false
  message_id: <38c928a7-12f2-4540-bcbf-fde5b994e16b@example.com>
  references: []

steps:
  source: { type: exclusive }
  newest: { type: read_mail }
  mail: { type: set }
  save: { type: save_file }
  save[0]:
    request:
      path: attachments/2026-12-31/8f39abbc-P-1.csv
      input: '{"$file":"8f39abbc7d7fc7f0569a023d4feb79f897b8a497e1d09590ad3a000e29f3e8d6","name":"P-1.csv","type":"text/csv","size":23}'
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
          From: billing@example.com
          Subject: Invoice P-1

          See the file
          </input>
        reply: '{"label":"invoices","reply":null}'
  draft: { type: email }
  flag: { type: update_mail }
  file:
    type: update_mail
    request:
      message:
        id: work/INBOX/1798722917-8d29561091b318a5
        from: billing@example.com
        from_name: null
        to:
          - me@example.com
        cc: []
        subject: Invoice P-1
        date: 2026-12-31T13:15:17Z
        text: See the file
        attachments:
          - $file: 8f39abbc7d7fc7f0569a023d4feb79f897b8a497e1d09590ad3a000e29f3e8d6
            name: P-1.csv
            type: text/csv
            size: 23
        reply_to: billing@example.com
        unread: true
        flagged: false
        message_id: <38c928a7-12f2-4540-bcbf-fde5b994e16b@example.com>
        references: []
      move_to: Triage/invoices
      input: |-
        {
          "label": "invoices",
          "reply": null
        }

expect:
  status: done
  branches:
    - source -> mail
    - mail -> save
    - label -> file
  output: |-
    ## 1

    {"$file":"8f39abbc7d7fc7f0569a023d4feb79f897b8a497e1d09590ad3a000e29f3e8d6","name":"P-1.csv","type":"text/csv","size":23}

    {
      "label": "invoices",
      "reply": null
    }
