# This workflow needs no key, model or network. Press Run, then select a step to see what it got and gave.
title: Your first run
description: Turns a note and a list of orders into a short report
mode: accept-edits
nodes:
  - {id: note, type: read_file, title: This week, path: notes/this-week.md, position: {x: 0, y: 0}}
  - {id: orders, type: read_file, title: Read the orders, path: data/orders.json, position: {x: 0, y: 140}}
  - id: figures
    type: set
    title: Orders in brief
    value: "{{ size(incoming.data) }} orders, {{ size(incoming.data.filter(o, o.total > 100)) }} of them over 100."
    position: {x: 280, y: 140}
  - {id: gather, type: accumulate, title: Gather both, position: {x: 560, y: 70}}
  - {id: save, type: save_file, title: Save the report, path: "reports/{{ run.date }}.md", position: {x: 840, y: 70}}
edges:
  - {from: note, to: gather}
  - {from: orders, to: figures}
  - {from: figures, to: gather}
  - {from: gather, to: save}
