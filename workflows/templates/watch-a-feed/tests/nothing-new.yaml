description: With nothing new, nothing is told
inputs:
  address: null
  tell_url: null
run: {date: 2026-03-05}

steps:
  source: { type: exclusive }
  fetch: { type: api_call }
  sample:
    type: read_file
    request:
      path: samples/feed.xml
      as: text
    output: |
      <?xml version="1.0" encoding="UTF-8"?>
      <rss version="2.0">
        <channel>
          <title>Example Paper Mill</title>
          <link>https://example.com/news</link>
          <description>News from the mill</description>
          <item>
            <guid isPermaLink="false">2</guid>
            <title>Prices rise in April</title>
            <link>https://example.com/news/prices</link>
          </item>
          <item>
            <guid isPermaLink="false">1</guid>
            <title>Recycled card is back in stock</title>
            <link>https://example.com/news/card</link>
          </item>
        </channel>
      </rss>
  feed:
    type: parse
    data:
      - id: "2"
        title: Prices rise in April
        link: https://example.com/news/prices
        date: null
        text: ""
      - id: "1"
        title: Recycled card is back in stock
        link: https://example.com/news/card
        date: null
        text: ""
  page: { type: parse }
  entries:
    type: only_new
    data: []
  paragraphs: { type: only_new }
  news: { type: set }
  tell: { type: api_call }
  save: { type: save_file }

expect:
  status: done
  branches:
    - source -> sample
  output: ""
