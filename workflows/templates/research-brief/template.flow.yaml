description: A short brief from your notes and what the web adds
nodes:
  - {id: notes, type: read_file, title: Read the notes, path: notes/topic.md, position: {x: 0, y: 0}}
  - id: research
    type: browser
    title: Research it
    instructions: Answer the open questions in these notes from the web. Give the address of each page you use. {{ input }}
    position: {x: 280, y: 140}
  - {id: gather, type: accumulate, position: {x: 560, y: 0}}
  - id: draft
    type: agent
    title: Write the brief
    agent: writer
    rules: [cites-sources]
    instructions: Write a brief of one page. Begin with what the reader should do.
    position: {x: 840, y: 0}
  - {id: save, type: save_file, title: Save it, path: briefs/topic.md, position: {x: 1120, y: 0}}
edges:
  - {from: notes, to: research}
  - {from: notes, to: gather}
  - {from: research, to: gather}
  - {from: gather, to: draft}
  - {from: draft, to: save}
