description: New entries are told, and added to the news
inputs:
  address: https://example.com/feed
  tell_url: https://example.com/topic
run: {date: 2026-03-05}

steps:
  source: { type: exclusive }
  fetch:
    type: api_call
    request:
      url: https://example.com/feed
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
    data:
      status: 200
      headers: {}
      body: |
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
  sample: { type: read_file }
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
  paragraphs: { type: only_new }
  news: { type: set }
  tell:
    type: api_call
    request:
      method: POST
      url: https://example.com/topic
      input: |
        ## 2026-03-05

        - Prices rise in April https://example.com/news/prices
        - Recycled card is back in stock https://example.com/news/card
    output: ""
    data:
      status: 200
      headers: {}
      body: null
  save:
    type: save_file
    request:
      path: news.md
      append: true
      input: |
        ## 2026-03-05

        - Prices rise in April https://example.com/news/prices
        - Recycled card is back in stock https://example.com/news/card

expect:
  status: done
  branches:
    - source -> fetch
    - fetch -> feed
  output: |
    ## 2026-03-05

    - Prices rise in April https://example.com/news/prices
    - Recycled card is back in stock https://example.com/news/card
