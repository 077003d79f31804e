description: Gives each support ticket one of six labels, for a dollar at most
limits: {cost: 1}
nodes:
  - {id: tickets, type: read_file, title: Read the tickets, path: data/tickets.csv, position: {x: 0, y: 0}}
  - id: labels
    type: extract
    title: Label each one
    for_each: incoming.data
    input: "{{ item.message }}"
    instructions: Label this support ticket by what the customer needs.
    fields:
      - {name: label, options: [billing, delivery, returns, fault, account, other], default: other}
    position: {x: 280, y: 0}
  - id: join
    type: data
    title: Join the labels on
    tables: {tickets: "{{ steps.tickets.data }}", labels: "{{ steps.labels.data }}"}
    sql: |-
      select tickets.*, labels.label
      from tickets join labels
      on labels.rowid = tickets.rowid
      order by tickets.rowid
    position: {x: 560, y: 0}
  - {id: save, type: save_file, title: Save them, path: reports/tickets.csv, position: {x: 840, y: 0}}
edges:
  - {from: tickets, to: labels}
  - {from: labels, to: join}
  - {from: join, to: save}
notes:
  - text: The sample has 500 tickets, and each is one call to the model. To try another prompt, change the instructions of Label each one, run again, and choose Compare with another run in the run panel's menu.
    position: {x: 0, y: -160}
    size: {width: 504, height: 112}
