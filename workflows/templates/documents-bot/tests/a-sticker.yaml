description: A message with no text asks no model
trigger:
  message_id: 5001
  date: 1772699400
  chat:
    id: 7
    first_name: Ann
  from:
    id: 7
    first_name: Ann
  sticker: {}
  text: ""

steps:
  kind: { type: exclusive }
  search: { type: search }
  answer: { type: agent }
  sorry: { type: set }
  send:
    type: action
    request:
      connection: telegram
      operation: send_message
      arguments:
        body:
          chat_id: 7
          text: I can only read text. Please type your question.
    data:
      message_id: 2
      chat:
        id: 7
      text: I can only read text. Please type your question.

expect:
  status: done
  branches:
    - kind -> sorry
  data:
    message_id: 2
    chat:
      id: 7
    text: I can only read text. Please type your question.
