description: Labels each new mail, saves its attachments, and leaves a draft for you to send where it needs an answer
nodes:
  - {id: source, type: exclusive, title: New mail?, position: {x: 0, y: 0}}
  - {id: newest, type: read_mail, title: Try the newest, limit: 1, position: {x: 320, y: 140}}
  - id: mail
    type: set
    title: The mail
    value: "{{ trigger != null ? trigger : incoming.data[0] }}"
    position: {x: 640, y: 0}
  - id: save
    type: save_file
    title: Save attachments
    for_each: incoming.data.attachments
    path: 'attachments/{{ steps.mail.data.date.substring(0, 10) }}/{{ item["$file"].substring(0, 8) }}-{{ item.name }}'
    position: {x: 960, y: -140}
  - id: label
    type: extract
    title: Label it
    input: |-
      From: {{ incoming.data.from }}
      Subject: {{ incoming.data.subject }}

      {{ incoming.data.text }}
    instructions: Label this mail. It is "answer" only if a person wrote it and is waiting for a reply.
    fields:
      - {name: label, options: [answer, invoices, newsletters, notifications, other], default: other}
      - name: reply
        description: For "answer", a short reply in the mail's language. Promise nothing, and put what you do not know in [brackets]
    position: {x: 960, y: 0}
  - id: draft
    type: email
    title: Draft a reply
    draft: true
    to: "{{ steps.mail.data.reply_to }}"
    subject: "Re: {{ steps.mail.data.subject }}"
    body: '{{ incoming.data.reply == null ? "[Your reply]" : incoming.data.reply }}'
    in_reply_to: "{{ steps.mail.data }}"
    position: {x: 1320, y: 0}
  - {id: flag, type: update_mail, title: Flag it, message: "{{ steps.mail.data }}", flag: true, position: {x: 1600, y: 0}}
  - id: file
    type: update_mail
    title: File it
    message: "{{ steps.mail.data }}"
    move_to: Triage/{{ incoming.data.label }}
    position: {x: 1320, y: 140}
edges:
  - {from: source, to: newest, label: By hand, when: trigger == null}
  - {from: source, to: mail, default: true}
  - {from: newest, to: mail, label: Any, when: size(output.data) > 0}
  - {from: mail, to: save, label: Attached, when: size(output.data.attachments) > 0}
  - {from: mail, to: label}
  - {from: label, to: draft, label: Answer, when: output.data.label == "answer"}
  - {from: label, to: file, label: File, when: '!(output.data.label in ["answer", "other"])'}
  - {from: draft, to: flag}
notes:
  - text: Nothing is sent. A reply waits in your Drafts folder until you send it, and its mail is flagged. Invoices, newsletters and notifications go to folders under Triage, which Gmail shows as labels. Run it once to try it on your newest mail, then switch the worker on, on the first card.
    position: {x: 0, y: -176}
    size: {width: 504, height: 128}
