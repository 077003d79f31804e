description: A draft is sent back with a note, and the second is posted
inputs:
  items_url: https://example.com/items
  post_url: https://example.com/post

steps:
  source: { type: exclusive }
  fetch:
    type: api_call
    request:
      url: https://example.com/items
      query:
        - name: since
          value: null
      pages:
        type: cursor
        next: next_page
        parameter: page
    output: '[{"id":101,"team":"Shipping","title":"Parcels go out in two days again, down from five"},{"id":102,"team":"Payments","title":"Card payments failed for 40 minutes on Tuesday, and 12 orders were lost"},{"id":103,"team":"Support","title":"Refund requests fell by a third after the new size guide"},{"id":104,"team":"Stock","title":"Large tins will run out in nine days"},{"id":105,"team":"Shop","title":"Gift cards go on sale on Monday"}]'
    data:
      status: 200
      headers: {}
      body:
        - id: 101
          team: Shipping
          title: Parcels go out in two days again, down from five
        - id: 102
          team: Payments
          title: Card payments failed for 40 minutes on Tuesday, and 12 orders were lost
        - id: 103
          team: Support
          title: Refund requests fell by a third after the new size guide
        - id: 104
          team: Stock
          title: Large tins will run out in nine days
        - id: 105
          team: Shop
          title: Gift cards go on sale on Monday
  sample: { type: read_file }
  items:
    type: only_new
    request:
      key: item.id
      input: '[{"id":101,"team":"Shipping","title":"Parcels go out in two days again, down from five"},{"id":102,"team":"Payments","title":"Card payments failed for 40 minutes on Tuesday, and 12 orders were lost"},{"id":103,"team":"Support","title":"Refund requests fell by a third after the new size guide"},{"id":104,"team":"Stock","title":"Large tins will run out in nine days"},{"id":105,"team":"Shop","title":"Gift cards go on sale on Monday"}]'
    data:
      - id: 101
        team: Shipping
        title: Parcels go out in two days again, down from five
      - id: 102
        team: Payments
        title: Card payments failed for 40 minutes on Tuesday, and 12 orders were lost
      - id: 103
        team: Support
        title: Refund requests fell by a third after the new size guide
      - id: 104
        team: Stock
        title: Large tins will run out in nine days
      - id: 105
        team: Shop
        title: Gift cards go on sale on Monday
  summarize:
    type: summarize
    calls:
      - prompt: |-
          Write a digest of these items: five bullet points at most, the most important first. If a draft and a note follow them, change that draft as the note asks.

          <input>
          [{"id":101,"team":"Shipping","title":"Parcels go out in two days again, down from five"},{"id":102,"team":"Payments","title":"Card payments failed for 40 minutes on Tuesday, and 12 orders were lost"},{"id":103,"team":"Support","title":"Refund requests fell by a third after the new size guide"},{"id":104,"team":"Stock","title":"Large tins will run out in nine days"},{"id":105,"team":"Shop","title":"Gift cards go on sale on Monday"}]


          </input>
        reply: |-
          - Card payments failed for 40 minutes on Tuesday.
          - Parcels go out in two days again.
          - Large tins will run out in nine days.
  summarize@1:
    calls:
      - prompt: |-
          Write a digest of these items: five bullet points at most, the most important first. If a draft and a note follow them, change that draft as the note asks.

          <input>
          [{"id":101,"team":"Shipping","title":"Parcels go out in two days again, down from five"},{"id":102,"team":"Payments","title":"Card payments failed for 40 minutes on Tuesday, and 12 orders were lost"},{"id":103,"team":"Support","title":"Refund requests fell by a third after the new size guide"},{"id":104,"team":"Stock","title":"Large tins will run out in nine days"},{"id":105,"team":"Shop","title":"Gift cards go on sale on Monday"}]

          action: revise
          draft: - Card payments failed for 40 minutes on Tuesday.
          - Parcels go out in two days again.
          - Large tins will run out in nine days.
          note: Lead with the tins.
          </input>
        reply: |-
          - Large tins will run out in nine days.
          - Card payments failed for 40 minutes on Tuesday.
          - Parcels go out in two days again.
  review:
    type: human_task
    output: |-
      action: revise
      draft: - Card payments failed for 40 minutes on Tuesday.
      - Parcels go out in two days again.
      - Large tins will run out in nine days.
      note: Lead with the tins.
    data:
      draft: |-
        - Card payments failed for 40 minutes on Tuesday.
        - Parcels go out in two days again.
        - Large tins will run out in nine days.
      note: Lead with the tins.
      action: revise
  review@1:
    output: |-
      action: approve
      draft: - Large tins will run out in nine days.
      - Card payments failed for 40 minutes on Tuesday.
      - Parcels go out in two days again.
      note: 
    data:
      draft: |-
        - Large tins will run out in nine days.
        - Card payments failed for 40 minutes on Tuesday.
        - Parcels go out in two days again.
      note: ""
      action: approve
  post:
    type: api_call
    request:
      method: POST
      url: https://example.com/post
      json:
        text: |-
          - Large tins will run out in nine days.
          - Card payments failed for 40 minutes on Tuesday.
          - Parcels go out in two days again.
    output: ok
  drop: { type: stop }

expect:
  status: done
  branches:
    - source -> fetch
    - review -> summarize@1
    - review@1 -> post
  output: |-
    - Large tins will run out in nine days.
    - Card payments failed for 40 minutes on Tuesday.
    - Parcels go out in two days again.
