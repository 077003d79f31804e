description: With nothing new since the last success, nobody is asked
inputs:
  items_url: https://example.com/items
  post_url: https://example.com/post
run:
  last_success: 2026-03-05T08:30:00.000Z

steps:
  source: { type: exclusive }
  fetch:
    type: api_call
    request:
      url: https://example.com/items
      query:
        - name: since
          value: 2026-03-05T08:30:00.000Z
      pages:
        type: cursor
        next: next_page
        parameter: page
    output: "[]"
    data:
      status: 200
      headers: {}
      body: []
  sample: { type: read_file }
  items:
    type: only_new
    request:
      key: item.id
      input: "[]"
    data: []
  summarize: { type: summarize }
  review: { type: human_task }
  post: { type: api_call }
  drop: { type: stop }

expect:
  status: done
  branches:
    - source -> fetch
  output: ""
