description: Drafts a text on the run's input, then tightens it
nodes:
  - id: draft
    type: agent
    title: Draft it
    agent: writer
    instructions: Write what the input asks for. If there is no input, write a note that welcomes a new customer.
    position: {x: 0, y: 0}
  - id: tighten
    type: refine
    title: Tighten it
    agent: editor
    skills: [plain-words]
    instructions: Make it a third shorter, and keep every fact.
    position: {x: 280, y: 0}
  - {id: save, type: save_file, title: Save it, path: drafts/latest.md, position: {x: 560, y: 0}}
edges:
  - {from: draft, to: tighten}
  - {from: tighten, to: save}
