openapi: 3.1.0
info: {title: Notion, summary: Databases and pages., version: '1'}

x-app:
  icon: NotebookText
  connection:
    base_url: https://api.notion.com
    test: /v1/users/me
    headers: {Notion-Version: '2026-03-11'}
    auth: {type: bearer}
  errors:
    at: request_status.incomplete_reason
    cures:
      query_result_limit_reached: Notion gives only so many results for one query. Narrow it with a filter.
  guide:
    - At https://www.notion.so/profile/integrations make an internal integration for your workspace.
    - Copy its secret, which begins with `ntn_`.
    - Open each database or page that it should reach, and add the integration under ••• › Connections.
  notes:
    - A database or a page is given by its link or its id.
    - Properties are plain values both ways, such as `Done` for a status, `2027-01-31` for a date, and a list for a multi-select. Relations and people are lists of ids. A record is sent as it is, such as `{start, end}` for a range of dates.
    - Notion gives only the first 25 of a relation. A row names such properties in `cut_short`.
    - Text is written as plain text.
  tested: A validating mock of Notion's own description, and a server on loopback for its properties and pages.

paths:
  /v1/data_sources/{database}/query:
    parameters:
      - &database {name: database, in: path, description: 'Its link, or its id.', schema: {type: string}}
      - &source {name: source, in: query, description: "The data source's name, in a database that has several.", schema: {type: string}}
    post:
      operationId: list_rows
      summary: Read a database's rows
      tags: [list, query, find, items, pages]
      requestBody:
        content:
          application/json:
            schema:
              properties:
                filter: {type: object, description: 'As Notion takes it, such as {property: Status, status: {equals: Done}}.'}
                sorts: {items: {type: object}, description: 'Such as [{property: Due, direction: ascending}].'}
      x-pages: &pages {type: cursor, parameter: start_cursor, next: next_cursor, items: results}
      x-stepwell:
        reads: true
        filters: [body.filter]
        let: &names
          link: '{{ args.?database.or(args.?page).orValue("").trim() }}'
          id: >-
            {{ [regex.extract(link, "(?i)([0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})(?:[?#/]|$)").orValue("")].map(found,
            found == "" ? refuse(toJson(link) + " is neither a Notion link nor an id.")
            : regex.replace(found.replace("-", ""), "(.{8})(.{4})(.{4})(.{4})", "\\1-\\2-\\3-\\4-"))[0] }}
          sources: '{{ database.data_sources.filter(one, isEmpty(args.?source) || one.name == args.source) }}'
          source: >-
            {{ size(sources) == 1 ? sources[0].id : refuse("Say in source which of the database’s data sources to use: "
            + database.data_sources.map(one, one.name).join(", ") + ".") }}
          rows: >-
            {{ [reply].flatten().map(page, {"id": page.id, "url": page.?url.orValue(""),
            "cut_short": page.?properties.orValue({}).filter(name, page.properties[name].?has_more.orValue(false)),
            "properties": toRecord(page.?properties.orValue({}).map(name, [name,
            [page.properties[name].type].map(kind, [page.properties[name][kind]].map(value,
            value == null ? null
            : kind in ["title", "rich_text"] ? value.map(part, part.plain_text).join("")
            : kind in ["select", "status"] ? value.name
            : kind == "multi_select" ? value.map(one, one.name)
            : kind in ["relation", "people"] ? value.map(one, one.id)
            : kind in ["created_by", "last_edited_by"] ? value.id
            : kind == "date" ? (isEmpty(value.?end) ? value.start : value)
            : kind in ["formula", "rollup"] ? value[value.type]
            : value)[0])[0]]))}) }}
          # One piece of text holds 2,000 UTF-16 units, which 1,000 characters never pass.
          piece: (?s).{1,1000}
          properties: >-
            {{ toRecord(body.properties.map(name, [name,
            [name in columns.properties ? columns.properties[name].type : refuse("There is no property " + toJson(name)
            + ". There are " + columns.properties.map(one, one).join(", ") + ".")].map(kind, [body.properties[name]].map(value, {kind:
            kind in ["title", "rich_text"] ? regex.extractAll(toText(value), piece).map(part, {"text": {"content": part}})
            : type(value) == map ? value
            : kind in ["multi_select", "relation", "people"] ? [value].flatten().filter(one, !isEmpty(one))
            .map(one, {kind == "multi_select" ? "name" : "id": toText(one)})
            : kind == "checkbox" ? (toText(value).lower() in ["true", "yes", "1"] ? true
            : toText(value).lower() in ["false", "no", "0", ""] ? false : refuse(toJson(name) + " needs true or false."))
            : !(kind in ["select", "status", "date", "number", "url", "email", "phone_number"])
            ? refuse(toJson(name) + " is of the type " + kind + ", which cannot be set here.")
            : isEmpty(value) ? null
            : kind in ["select", "status"] ? {"name": toText(value)}
            : kind == "date" ? {"start": size(value) > 10 ? instant(value) : value}
            : kind == "number" ? double(value)
            : toText(value)})[0])[0]])) }}
          paragraphs: >-
            {{ body.?text.orValue("").split("\n\n").filter(text, !isEmpty(text)).map(text, {"type": "paragraph",
            "paragraph": {"rich_text": regex.extractAll(text, piece).map(part, {"text": {"content": part}})}}) }}
        look_up:
          database: /v1/databases/{{ id }}
        send:
          url: /v1/data_sources/{{ source }}/query
          json: '{{ body }}'
        give: '{{ rows }}'
      responses:
        '200':
          description: The rows.
          content:
            application/json:
              schema:
                items: &row
                  properties:
                    id: {type: string}
                    url: {type: string}
                    properties: {type: object}
                    cut_short: {items: {type: string}}
  /v1/pages#{database}:
    parameters: [*database, *source]
    post:
      operationId: add_row
      summary: Add a row to a database
      tags: [create, page, item, insert]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [properties]
              properties:
                properties: &properties {type: object, description: "Plain values, by the properties' names."}
                text: &text {type: string, description: "The page's text, in up to 100 paragraphs with an empty line between."}
      x-stepwell:
        let: *names
        look_up:
          database: /v1/databases/{{ id }}
          columns: /v1/data_sources/{{ source }}
        send:
          url: /v1/pages
          json:
            parent: {data_source_id: '{{ source }}'}
            properties: '{{ properties }}'
            children: '{{ paragraphs }}'
        give: '{{ rows[0] }}'
      responses: &one
        '200':
          description: The row.
          content: {application/json: {schema: *row}}
  /v1/pages/{page}:
    parameters: &page
      - {name: page, in: path, description: 'Its link, or its id.', schema: {type: string}}
    patch:
      operationId: update_row
      summary: Update a row
      description: The properties that are left out stay as they are.
      tags: [change, edit, page, item]
      requestBody:
        required: true
        content: {application/json: {schema: {required: [properties], properties: {properties: *properties}}}}
      x-stepwell:
        let: *names
        look_up:
          columns: /v1/pages/{{ id }}
        send:
          url: /v1/pages/{{ id }}
          json: {properties: '{{ properties }}'}
        give: '{{ rows[0] }}'
      responses: *one
  /v1/pages/{page}/markdown:
    parameters: *page
    get:
      operationId: read_page
      summary: Read a page
      tags: [get, markdown, text]
      x-stepwell:
        let: *names
        send:
          url: /v1/pages/{{ id }}/markdown
        give: >-
          {{ reply.?truncated.orValue(false) ? refuse("Notion gave only a part of the page. Split it into several.")
          : reply.markdown }}
      responses:
        '200':
          description: The page, as Markdown.
          content: {application/json: {schema: {type: string}}}
  /v1/blocks/{page}/children:
    parameters: *page
    patch:
      operationId: append_text
      summary: Add text to a page
      tags: [append, write, paragraph]
      requestBody:
        required: true
        content: {application/json: {schema: {required: [text], properties: {text: *text}}}}
      x-stepwell:
        let: *names
        skip_if: '{{ isEmpty(paragraphs) }}'
        send:
          url: /v1/blocks/{{ id }}/children
          json: {children: '{{ paragraphs }}'}
        give: {added: '{{ size(paragraphs) }}'}
      responses:
        '200':
          description: How many paragraphs were added.
          content: {application/json: {schema: {properties: {added: {type: integer}}}}}
  /v1/search:
    post:
      operationId: find_pages
      summary: Find pages by their title
      tags: [search]
      requestBody:
        required: true
        content: {application/json: {schema: {required: [words], properties: {words: {type: string}}}}}
      x-pages: *pages
      x-stepwell:
        reads: true
        filters: [body.words]
        let: *names
        send:
          json: {query: '{{ body.words }}', filter: {property: object, value: page}}
        give: '{{ rows }}'
      responses:
        '200':
          description: The pages.
          content: {application/json: {schema: {items: *row}}}
