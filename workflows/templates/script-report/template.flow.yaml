description: A script totals the sales, and a model writes the report
nodes:
  - {id: sales, type: read_file, title: Read the sales, path: data/sales.json, position: {x: 0, y: 0}}
  - {id: totals, type: script, title: Total them, skill: sales, script: totals, position: {x: 280, y: 0}}
  - id: report
    type: summarize
    title: Write the report
    skills: [sales]
    instructions: What sold best and worst, in five lines at most.
    position: {x: 560, y: 0}
  - {id: save, type: save_file, title: Save it, path: reports/sales.md, position: {x: 840, y: 0}}
edges:
  - {from: sales, to: totals}
  - {from: totals, to: report}
  - {from: report, to: save}
