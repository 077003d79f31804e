title: Draft a brief
description: A model writes a brief from the note and the orders
mode: accept-edits
nodes:
  - {id: note, type: read_file, title: This week, path: notes/this-week.md, position: {x: 0, y: 0}}
  - {id: orders, type: read_file, title: Orders, path: data/orders.json, position: {x: 0, y: 140}}
  - {id: gather, type: accumulate, position: {x: 280, y: 70}}
  - id: draft
    type: agent
    title: Draft the brief
    instructions: Write a short brief for the shop's owner, the key points first. {{ input }}
    retry: {attempts: 3, delay: 2s}
    position: {x: 560, y: 70}
  - {id: save, type: save_file, title: Save it, path: briefs/this-week.md, position: {x: 840, y: 70}}
edges:
  - {from: note, to: gather}
  - {from: orders, to: gather}
  - {from: gather, to: draft}
  - {from: draft, to: save}
