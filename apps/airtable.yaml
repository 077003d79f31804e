openapi: 3.1.0
info: {title: Airtable, summary: 'Find, create and update records.', version: '1'}

x-app:
  icon: Table2
  connection:
    base_url: https://api.airtable.com/v0
    test: /meta/whoami
    auth: {type: bearer}
  guide:
    - At https://airtable.com/create/tokens create a personal access token.
    - Give it the scopes `data.records:read` and `data.records:write`, and access to the bases that it should reach.
    - Copy the token, which begins with `pat`.
  notes:
    - A base's id is the part of its address that begins with `app`.
    - Airtable leaves empty fields out of a record. Read one that may be empty as `item.fields.?Notes`.
    - To find records by a value from elsewhere, use `field` and `equals`. A value that is put into `formula` is read as part of the formula.
    - Text for a field of another type fails the step. With `typecast`, Airtable converts it, and adds missing choices.
  tested: A server on loopback, since Airtable publishes no description.

paths:
  /{base}/{table}:
    parameters:
      - &base {name: base, in: path, description: 'Its id, which begins with app.', schema: {type: string}}
      - &table {name: table, in: path, description: 'Its name, or its id.', schema: {type: string}}
    get:
      operationId: list_records
      summary: Find records
      tags: [list, search, read, rows]
      parameters:
        - {name: view, in: query, description: 'Only those of this view, in its order.', schema: {type: string}}
        - {name: field, in: query, description: Only those in which this field equals the value below., schema: {type: string}}
        - {name: equals, in: query, schema: {type: string}}
        - {name: formula, in: query, description: Only those for which this formula holds., schema: {type: string}}
      x-pages: {type: cursor, parameter: offset, next: offset, items: records}
      x-stepwell:
        filters: [view, field, formula]
        let:
          # Joining the field to an empty text compares numbers as text too.
          match: >-
            {{ isEmpty(args.?field) == has(args.equals) ? refuse("Give field and equals together.")
            : isEmpty(args.?field) ? [] : ["{" + args.field.replace("}", "\\}") + "}&''='"
            + args.equals.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"] }}
          terms: '{{ match + [?args.?formula] }}'
        send:
          url: /{{ args.base }}/{{ args.table }}
          query:
            view: '{{ args.?view.orValue(null) }}'
            filterByFormula: '{{ isEmpty(terms) ? null : "AND(" + terms.join(",") + ")" }}'
      responses:
        '200':
          description: The records.
          content:
            application/json:
              schema:
                items: &record
                  properties: {id: {type: string}, createdTime: {type: string}, fields: {type: object}}
    post:
      operationId: create_record
      summary: Create a record
      tags: [add, insert, row]
      requestBody: &change
        required: true
        content:
          application/json:
            schema:
              required: [fields]
              properties: &fields
                fields: {type: object, description: "Its values, by the fields' names."}
                typecast: {type: boolean, description: 'Let Airtable convert text to numbers, dates and new choices.'}
      responses: &one
        '200':
          description: The record.
          content: {application/json: {schema: *record}}
    patch:
      operationId: upsert_record
      summary: Create or update a record by a key
      tags: [upsert, sync, row]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [key, fields]
              properties:
                key: {items: {type: string}, description: 'The field by which it is found, or up to three.'}
                <<: *fields
      x-stepwell:
        send:
          json:
            performUpsert: {fieldsToMergeOn: '{{ body.key }}'}
            records: [{fields: '{{ body.fields }}'}]
            typecast: '{{ body.?typecast.orValue(false) }}'
        give: '{{ reply.records[0] }}'
      responses: *one
  /{base}/{table}/{record}:
    parameters:
      - *base
      - *table
      - {name: record, in: path, description: 'Its id, which begins with rec.', schema: {type: string}}
    get:
      operationId: get_record
      summary: Get a record
      tags: [read, row]
      responses: *one
    patch:
      operationId: update_record
      summary: Update a record
      description: The fields that are left out stay as they are.
      tags: [change, edit, row]
      requestBody: *change
      responses: *one
    delete:
      operationId: delete_record
      summary: Delete a record
      tags: [remove, row]
      responses:
        '200':
          description: It is deleted.
          content: {application/json: {schema: {properties: {id: {type: string}, deleted: {type: boolean}}}}}
