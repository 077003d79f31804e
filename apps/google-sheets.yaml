openapi: 3.1.0
info: {title: Google Sheets, summary: 'Read, add and update rows.', version: '1'}

x-app:
  icon: Sheet
  connection:
    base_url: https://sheets.googleapis.com
    auth:
      type: oauth2
      grant: code
      authorization_url: https://accounts.google.com/o/oauth2/v2/auth
      token_url: https://oauth2.googleapis.com/token
      scopes: [https://www.googleapis.com/auth/spreadsheets]
      # Without these Google gives no refresh token, or gives one only the first time.
      parameters: {access_type: offline, prompt: consent}
  guide:
    - At https://console.cloud.google.com make a project. Under APIs & Services › Library, enable the Google Sheets API.
    - Under Google Auth Platform, name the app. Choose the audience Internal if you can. Otherwise choose External and press Publish app, or your sign-in ends every 7 days.
    - Under Clients, create a client of the type Desktop app, and copy its id and its secret. One client serves all of Google's apps.
    - When you sign in, Google may warn that it has not verified the app. It is your own, so go on under Advanced.
  notes:
    - Row 1 names the columns, and each other row is a record. A key that no column has fails the step, and nothing is written.
    - Text stays text, so `=1+1` is no formula and `007` keeps its zeros. For numbers from a CSV, give its column a type. With `as_typed`, Sheets reads dates, numbers and formulas as if you had typed them.
    - '`update_rows` writes only the cells that a record has. With `skip_missing`, it gives the records that have no row as `missing`, which `append_rows` can add.'
    - An update finds its rows and then writes them. Sheets has no way to hold them in between, so do not sort the sheet while a run updates it.
    - Google allows about 60 writes a minute. Give a whole list to one step, and do not repeat the step for each row.
  tested: A validating mock of APIs.guru's conversion of Google's own description, and a sheet on loopback. Not Google's sign-in.

paths:
  /v4/spreadsheets/{spreadsheet}/values/{sheet}:
    parameters: &sheet
      - {name: spreadsheet, in: path, description: 'Its address, or its id.', schema: {type: string}}
      - {name: sheet, in: path, description: 'The name on its tab, such as Sheet1.', schema: {type: string}}
    get:
      operationId: read_rows
      summary: Read rows
      tags: [get, list, records, spreadsheet]
      parameters:
        - name: as_shown
          in: query
          description: Give numbers as the sheet shows them, such as $1,200.00.
          schema: {type: boolean}
      x-stepwell:
        let: &names
          id: '{{ regex.extract(args.spreadsheet, "/d/([^/?#]+)").orValue(args.spreadsheet.trim()) }}'
          # In quotes, since a sheet may be called Q1, which is a cell too.
          tab: |-
            '{{ args.sheet.replace("'", "''") }}'
          records: '{{ [body.rows].flatten() }}'
          option: '{{ body.?as_typed.orValue(false) ? "USER_ENTERED" : "RAW" }}'
        send:
          url: /v4/spreadsheets/{{ id }}/values/{{ tab }}?dateTimeRenderOption=FORMATTED_STRING
          query: {valueRenderOption: '{{ args.?as_shown.orValue(false) ? "FORMATTED_VALUE" : "UNFORMATTED_VALUE" }}'}
        give: '{{ gridRecords(reply.?values.orValue([])) }}'
      responses:
        '200':
          description: A record for each row.
          content: {application/json: {schema: &records {items: {type: object}}}}
  /v4/spreadsheets/{spreadsheet}/values/{sheet}:append:
    parameters: *sheet
    post:
      operationId: append_rows
      summary: Add rows
      tags: [append, insert, create, row, spreadsheet]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [rows]
              properties:
                rows: &rows
                  description: A record or a list of them, whose keys are the columns' names.
                  anyOf: [{type: object}, *records]
                as_typed: &typed
                  type: boolean
                  description: Let Sheets read text as dates, numbers and formulas. Use it only for text that you trust.
      x-stepwell:
        let: *names
        look_up:
          # Two rows, since a sheet whose first row is empty need not be empty.
          top: /v4/spreadsheets/{{ id }}/values/{{ tab }}!1:2?valueRenderOption=UNFORMATTED_VALUE&dateTimeRenderOption=FORMATTED_STRING
        skip_if: '{{ isEmpty(records) }}'
        send:
          url: /v4/spreadsheets/{{ id }}/values/{{ tab }}!A1:append?valueInputOption={{ option }}&insertDataOption=INSERT_ROWS
          json: {values: '{{ gridRows(top.?values.orValue([]), records) }}'}
        give: {added: '{{ size(records) }}'}
      responses:
        '200':
          description: How many were added.
          content: {application/json: {schema: {properties: {added: {type: integer}}}}}
  /v4/spreadsheets/{spreadsheet}/values:batchUpdate#{sheet}:
    parameters: *sheet
    post:
      operationId: update_rows
      summary: Update rows by a key
      tags: [change, edit, row, spreadsheet]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [key, rows]
              properties:
                key: {type: string, description: 'The column by which a row is found, such as id.'}
                rows: *rows
                skip_missing: {type: boolean, description: 'Pass over records that have no row, where it would fail.'}
                as_typed: *typed
      x-stepwell:
        let:
          <<: *names
          found: '{{ gridUpdates(all.?values.orValue([]), records, body.key) }}'
          changes: >-
            {{ isEmpty(found.missing) || body.?skip_missing.orValue(false) ? found.changes
            : refuse("No row has the " + body.key + " of " + toText(found.missing[0])
            + ". Nothing is changed. To pass over such records, set skip_missing.") }}
        look_up:
          all: /v4/spreadsheets/{{ id }}/values/{{ tab }}?valueRenderOption=UNFORMATTED_VALUE&dateTimeRenderOption=FORMATTED_STRING
        skip_if: '{{ isEmpty(changes) }}'
        send:
          url: /v4/spreadsheets/{{ id }}/values:batchUpdate
          json:
            valueInputOption: '{{ option }}'
            data: '{{ changes.map(one, {"range": tab + "!A" + toText(one.row), "values": [one.cells]}) }}'
        give: {updated: '{{ size(changes) }}', missing: '{{ found.missing }}'}
      responses:
        '200':
          description: How many were updated, and the records that have no row.
          content: {application/json: {schema: {properties: {updated: {type: integer}, missing: *records}}}}
