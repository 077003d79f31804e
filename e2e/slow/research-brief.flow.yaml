description: A one-page brief from the notes and the web
mode: accept-edits
nodes:
  - { id: notes, type: read_file, title: Read the notes, path: notes/topic.md, position: { x: 0, y: 0 } }
  - {
      id: look-up,
      type: browser,
      title: Look it up,
      instructions: Find the latest figures.,
      position: { x: 0, y: 160 },
    }
  - { id: gather, type: accumulate, position: { x: 280, y: 80 } }
  - id: draft
    type: agent
    title: Draft the brief
    agent: writer
    rules: [cites-sources]
    instructions: Write a one-page brief, the key points first.
    position: { x: 560, y: 80 }
  - { id: save, type: save_file, path: briefs/topic.md, position: { x: 840, y: 80 }, retry: { attempts: 3, delay: 2s } }
edges:
  - { from: notes, to: gather }
  - { from: look-up, to: gather }
  - { from: gather, to: draft }
  - { from: draft, to: save }
