description: Sums up what is new, asks you, and posts it
inputs:
  - name: items_url
    label: Address of the items
    description: Your own API. Leave it empty to try the sample items.
    optional: true
  - name: post_url
    label: Address to post to
    description: Your own webhook. If it is empty, nothing is posted.
    optional: true
nodes:
  - {id: source, type: exclusive, title: Whose items?, position: {x: 0, y: 76}}
  - id: fetch
    type: api_call
    title: Fetch what is new
    url: "{{ inputs.items_url }}"
    query: {since: "{{ run.last_success }}"}
    pages: {type: cursor, next: next_page, parameter: page}
    retry: {attempts: 3}
    position: {x: 280, y: 0}
  - {id: sample, type: read_file, title: Read the samples, path: samples/digest-items.json, position: {x: 280, y: 128}}
  - {id: items, type: only_new, title: Only what is new, key: item.id, position: {x: 560, y: 64}}
  - id: summarize
    type: summarize
    title: Write the digest
    instructions: >-
      Write a digest of these items: five bullet points at most, the most important first.
      If a draft and a note follow them, change that draft as the note asks.
    input: |-
      {{ steps.items.text }}

      {{ round > 0 ? incoming.text : "" }}
    position: {x: 280, y: 344}
  - id: review
    type: human_task
    title: Approve or send back
    instructions: Post this digest? (Draft {{ round + 1 }} of 3)
    timeout: 8h
    form:
      data: {draft: "{{ incoming.text }}", note: ""}
      components:
        - {id: root, component: Column, children: [note, buttons]}
        - {id: note, component: TextField, label: What should change?, variant: longText, value: {path: /note}}
        - {id: buttons, component: Row, children: [approve, revise]}
        - {id: approve, component: Button, child: approve-label, variant: primary, action: {event: {name: approve}}}
        - {id: approve-label, component: Text, text: Approve}
        - {id: revise, component: Button, child: revise-label, action: {event: {name: revise}}}
        - {id: revise-label, component: Text, text: Send back}
    position: {x: 560, y: 344}
  - id: post
    type: api_call
    title: Post it
    skip_if: inputs.post_url == null
    method: POST
    url: "{{ inputs.post_url }}"
    json: {text: "{{ steps.summarize.text }}"}
    position: {x: 920, y: 280}
  - id: drop
    type: stop
    title: Give up
    status: failed
    message: It was sent back three times. Its items will be in the next digest.
    position: {x: 920, y: 408}
edges:
  - {from: source, to: fetch, when: inputs.items_url != null, label: Yours}
  - {from: source, to: sample, default: true, label: Samples}
  - {from: fetch, to: items}
  - {from: sample, to: items}
  - {from: items, to: summarize}
  - {from: summarize, to: review}
  - {from: review, to: summarize, loop: 2, when: 'output.data.action == "revise"', label: Sent back}
  - {from: review, to: post, when: 'output.data.action == "approve"', label: Approved}
  - {from: review, to: drop, default: true}
result: "{{ steps.summarize.text }}"
notes:
  - text: |-
      To make it yours:
      1. Click the first card, fill in your two addresses and switch it on.
      2. In “Fetch what is new”, set Query and Pages as your API wants them.
      3. In “Only what is new”, say what an item is known by.
    position: {x: 0, y: 280}
    size: {width: 224, height: 236}
