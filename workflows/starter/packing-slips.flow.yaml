title: Packing slips
description: Writes one file for each order
mode: accept-edits
nodes:
  - {id: orders, type: read_file, title: Read the orders, path: data/orders.json, position: {x: 0, y: 0}}
  - id: slips
    type: save_file
    title: Write a slip
    for_each: incoming.data
    input: "Order {{ item.id }}: {{ item.quantity }} × {{ item.tea }}"
    path: "slips/{{ item.id }}.txt"
    position: {x: 280, y: 0}
  - {id: count, type: set, title: Count them, value: "Wrote {{ size(incoming.data) }} slips.", position: {x: 560, y: 0}}
edges:
  - {from: orders, to: slips}
  - {from: slips, to: count}
