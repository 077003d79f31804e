description: Of a page, only the new paragraph is told
inputs:
  address: https://example.com
  tell_url: null
run: {date: 2026-03-05}

steps:
  source: { type: exclusive }
  fetch:
    type: api_call
    request:
      url: https://example.com
    output: <!DOCTYPE html><h1>Jobs</h1><p>A binder is wanted.</p>
    data:
      status: 200
      headers: {}
      body: <!DOCTYPE html><h1>Jobs</h1><p>A binder is wanted.</p>
  sample: { type: read_file }
  feed: { type: parse }
  page:
    type: parse
    data:
      - Jobs
      - A binder is wanted.
  entries: { type: only_new }
  paragraphs:
    type: only_new
    data:
      - A binder is wanted.
  news: { type: set }
  tell: { type: api_call }
  save:
    type: save_file
    request:
      path: news.md
      append: true
      input: |
        ## 2026-03-05

        - A binder is wanted.

expect:
  status: done
  branches:
    - source -> fetch
    - fetch -> page
  output: |
    ## 2026-03-05

    - A binder is wanted.
