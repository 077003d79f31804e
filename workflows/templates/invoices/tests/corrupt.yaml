description: A corrupt file fails its own run, and nothing is written
input: samples/invoices/corrupt.pdf

steps:
  read:
    type: read_file
    request:
      path: samples/invoices/corrupt.pdf
      as: text
    error: "samples/invoices/corrupt.pdf is damaged, or is not a PDF: Invalid PDF structure."
  new: { type: only_new }
  details: { type: extract }
  ask: { type: human_task }
  enter: { type: save_file }
  refuse: { type: stop }

expect:
  status: failed
  branches: []
  output: ""
  error: 'Step "read" (Read the invoice) failed: samples/invoices/corrupt.pdf is damaged, or is not a PDF: Invalid PDF structure.'
