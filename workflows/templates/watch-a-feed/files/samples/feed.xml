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
