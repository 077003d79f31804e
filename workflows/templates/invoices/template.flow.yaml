description: Enters each invoice, a PDF, a scan or a photo, in ledger.xlsx once, and asks first if it is over 500
nodes:
  - {id: read, type: read_file, title: Read the invoice, path: "{{ input }}", as: text, position: {x: 0, y: 0}}
  - {id: new, type: only_new, title: Skip copies, position: {x: 280, y: 0}}
  - id: details
    type: extract
    title: Get the details
    fields:
      - {name: supplier}
      - {name: number, description: The invoice's own number}
      - {name: date, type: date}
      - {name: total, type: number, description: "What is to be paid, tax included"}
    position: {x: 560, y: 0}
  - id: ask
    type: human_task
    title: Approve it
    instructions: >-
      Enter {{ incoming.?data.total.orValue("") == "" ? "an invoice with no total" : incoming.data.total }}
      from {{ incoming.?data.supplier.orValue("") == "" ? "an unknown supplier" : incoming.data.supplier }}?
    form:
      components:
        - {id: root, component: Column, children: [supplier, number, date, total, buttons]}
        - {id: supplier, component: TextField, label: Supplier, value: {path: /supplier}}
        - {id: number, component: TextField, label: Number, value: {path: /number}}
        - {id: date, component: DateTimeInput, enableDate: true, label: Date, value: {path: /date}}
        - {id: total, component: TextField, variant: number, label: Total, value: {path: /total}}
        - {id: buttons, component: Row, children: [approve, reject]}
        - {id: approve, component: Button, child: approve-label, variant: primary, action: {event: {name: approve}}}
        - {id: approve-label, component: Text, text: Approve}
        - {id: reject, component: Button, child: reject-label, action: {event: {name: reject}}}
        - {id: reject-label, component: Text, text: Reject}
      data:
        supplier: "{{ incoming.data.supplier }}"
        number: "{{ incoming.data.number }}"
        date: "{{ incoming.data.date }}"
        total: "{{ incoming.data.total }}"
    position: {x: 880, y: 140}
  - id: enter
    type: save_file
    title: Add to the ledger
    path: ledger.xlsx
    append: true
    retry: {attempts: 10, delay: 1m}
    position: {x: 1220, y: 0}
  - {id: refuse, type: stop, title: Leave it out, status: rejected, message: "{{ input }} was not approved.", position: {x: 1220, y: 140}}
edges:
  - {from: read, to: new}
  - {from: new, to: details}
  - {from: details, to: ask, label: Over 500, when: output.data.total == null || output.data.total > 500}
  - {from: details, to: enter, default: true}
  - {from: ask, to: enter, when: output.data.action == "approve", carries: shown}
  - {from: ask, to: refuse, default: true}
notes:
  - text: Switch the worker on, on the first card, then copy the PDFs of samples/invoices, or a photo or a scan of your own, into inbox. The corrupt one fails its own run and no other, and a copy of an invoice is passed over. To try one by hand, Run with samples/invoices/paper.pdf as the input.
    position: {x: 0, y: -176}
    size: {width: 504, height: 128}
