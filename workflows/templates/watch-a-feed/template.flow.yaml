description: Tells you what is new in a feed or on a page, each thing once
inputs:
  - name: address
    label: Address to watch
    description: An RSS, Atom or JSON feed, or a web page. Leave it empty to try the sample feed.
    optional: true
  - name: tell_url
    label: Address to tell
    description: Such as your ntfy topic’s. If it is empty, the news only goes in news.md.
    optional: true
nodes:
  - {id: source, type: exclusive, title: Which one?, position: {x: 0, y: 76}}
  - {id: fetch, type: api_call, title: Fetch it, url: "{{ inputs.address }}", retry: {attempts: 3}, position: {x: 280, y: 128}}
  - {id: sample, type: read_file, title: Read the sample, path: samples/feed.xml, as: text, position: {x: 280, y: 0}}
  - {id: feed, type: parse, title: Read the entries, as: feed, url: "{{ inputs.address }}", position: {x: 600, y: 0}}
  - {id: page, type: parse, title: Read the paragraphs, as: html, each: "h1, h2, h3, p, li, tr", position: {x: 600, y: 128}}
  - {id: entries, type: only_new, title: Only new entries, key: item.id, position: {x: 880, y: 0}}
  - {id: paragraphs, type: only_new, title: Only new paragraphs, first_run: none, position: {x: 880, y: 128}}
  - id: news
    type: set
    title: Write the news
    value: |
      ## {{ run.date }}

      {{ incoming.data.map(one, "- " + (type(one) == string ? one : (one.title + " " + (one.link == null ? "" : one.link)).trim())).join("\n") }}
    position: {x: 280, y: 344}
  - id: tell
    type: api_call
    title: Tell me
    skip_if: inputs.tell_url == null
    method: POST
    url: "{{ inputs.tell_url }}"
    position: {x: 600, y: 344}
  - {id: save, type: save_file, title: Add it to news.md, path: news.md, append: true, input: "{{ steps.news.text }}", position: {x: 880, y: 344}}
edges:
  - {from: source, to: fetch, when: inputs.address != null, label: Yours}
  - {from: source, to: sample, default: true, label: Sample}
  - {from: sample, to: feed}
  - {from: fetch, to: page, when: 'output.text.matches("(?i)<!doctype html|<html") && !output.text.matches("<(rss|feed|rdf:RDF)[ >]|jsonfeed.org")', label: A page}
  - {from: fetch, to: feed, default: true, label: A feed}
  - {from: feed, to: entries}
  - {from: page, to: paragraphs}
  - {from: entries, to: news}
  - {from: paragraphs, to: news}
  - {from: news, to: tell}
  - {from: tell, to: save}
result: "{{ steps.news.text }}"
notes:
  - text: |-
      Run it twice: the second run finds nothing new.

      Then click the first card, fill in your address and switch it on. A page’s first run only notes what is there. Later runs tell of each paragraph that it has never had.
    position: {x: 0, y: 280}
    size: {width: 224, height: 236}
