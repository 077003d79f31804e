title: Refund an order
description: Refunds over 100 need a yes from a person
mode: accept-edits
inputs:
  - {name: order, label: Order, default: A-102}
  - {name: amount, type: number, label: Amount, unit: EUR, default: 140}
nodes:
  - {id: request, type: set, title: The request, value: "Refund {{ inputs.amount }} EUR on order {{ inputs.order }}.", position: {x: 0, y: 120}}
  - {id: size, type: exclusive, title: How much?, position: {x: 280, y: 132}}
  - {id: ask, type: human_task, title: Ask for a yes, instructions: "Refund order {{ inputs.order }}?", position: {x: 560, y: 0}}
  - {id: refuse, type: stop, title: Refuse, status: rejected, message: "Refused. {{ steps.ask.data.note }}", position: {x: 960, y: 0}}
  - {id: save, type: save_file, title: File the refund, path: "refunds/{{ inputs.order }}.txt", input: "{{ steps.request.text }}", position: {x: 960, y: 200}}
edges:
  - {from: request, to: size}
  - {from: size, to: ask, when: inputs.amount > 100, label: Over 100}
  - {from: size, to: save, default: true}
  - {from: ask, to: save, when: 'output.data.action == "approve"', label: Approved}
  - {from: ask, to: refuse, default: true}
