version: "1.0"
agent:
  id: ferry_desk
  name: Ferry desk
  role: You answer passengers of an island ferry.
  goal: Give each passenger a true, short answer.
  model: {provider: local, name: desk-model}
  tools:
    - name: get_sailing
      action: http_request
      method: GET
      url: "http://harbour.test/sailings/{classify.port}?asked={input}&key=${HARBOUR_KEY}"
      extract: sailings.0.leaves
    - name: hold_seat
      action: http_request
      method: POST
      url: "http://harbour.test/seats/{classify.port}"
      headers:
        X-Desk: ferry
      requires_approval: true
  guardrails:
    confidence_threshold: 0.7
    fallback_action: escalate_to_human
  workflow:
    - step: classify
      action: classify
      inputs: [input, port]
      query: "Return { topic, port }."
      confidence_gate: true
    - step: route
      type: condition
      if: 'classify.topic == "timetable"'
      then: execute_tool(get_sailing)
      else: request_human_approval
    - step: seat
      type: tool
      tool: hold_seat
    - step: reply
      action: generate_text
      query: Sign it {{desk}}.
    - step: review
      type: approval
      message: Send this reply?
