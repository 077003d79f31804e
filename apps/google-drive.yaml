openapi: 3.1.0
info: {title: Google Drive, summary: 'Find, download and upload files.', version: '1'}

x-app:
  icon: HardDrive
  connection:
    base_url: https://www.googleapis.com
    test: /drive/v3/about?fields=user
    auth:
      type: oauth2
      grant: code
      authorization_url: https://accounts.google.com/o/oauth2/v2/auth
      token_url: https://oauth2.googleapis.com/token
      scopes: [https://www.googleapis.com/auth/drive]
      # Without these Google gives no refresh token, or gives one only the first time.
      parameters: {access_type: offline, prompt: consent}
  guide:
    - At https://console.cloud.google.com make a project. Under APIs & Services › Library, enable the Google Drive API.
    - Under Google Auth Platform, name the app. Choose the audience Internal if you can. Otherwise choose External and press Publish app, or your sign-in ends every 7 days.
    - Under Clients, create a client of the type Desktop app, and copy its id and its secret. One client serves all of Google's apps.
    - When you sign in, Google may warn that it has not verified the app. It is your own, so go on under Advanced.
  notes:
    - A file or a folder is given by its address or its id. Files in the bin are not listed.
    - Docs, Sheets and Slides have no file of their own. Use `export_file` for those, up to Google's 10 MB.
    - An upload is one request, which Google advises for files of up to 5 MB. It makes a new file, even if one has that name.
  tested: A validating mock of APIs.guru's conversion of Google's own description, and a server on loopback for uploads. Not Google's sign-in.

paths:
  /drive/v3/files:
    get:
      operationId: find_files
      summary: Find files
      tags: [list, search, folder]
      parameters:
        - {name: folder, in: query, description: 'Only those in this folder: its address, or its id.', schema: {type: string}}
        - {name: name, in: query, description: Only those with exactly this name., schema: {type: string}}
        - {name: words, in: query, description: Only those with these words in their name or content., schema: {type: string}}
        - {name: changed_since, in: query, description: 'A day or a time, such as 2027-01-31T09:00.', schema: {type: string}}
      x-pages: {type: cursor, parameter: pageToken, next: nextPageToken, items: files}
      x-stepwell:
        filters: [folder, name, words]
        let: &names
          pattern: '(?:/d/|/folders/|[?&]id=)([^/?#&]+)'
          id: '{{ regex.extract(args.file, pattern).orValue(args.file.trim()) }}'
          given: '{{ args.?folder.orValue(body.?folder.orValue("")).trim() }}'
          folder: '{{ regex.extract(given, pattern).orValue(given) }}'
          fields: id,name,mimeType,size,modifiedTime,webViewLink
          # A backslash and a quote have a meaning in Drive's queries.
          terms: >-
            {{ [["", folder, " in parents"], ["name = ", args.?name.orValue(""), ""],
            ["fullText contains ", args.?words.orValue(""), ""],
            ["modifiedTime > ", isEmpty(args.?changed_since) ? "" : instant(args.changed_since), ""]]
            .filter(term, term[1] != "")
            .map(term, [term[0], "'", term[1].replace("\\", "\\\\").replace("'", "\\'"), "'", term[2]].join("")) }}
        send:
          url: /drive/v3/files?pageSize=1000&supportsAllDrives=true&includeItemsFromAllDrives=true
          query:
            q: '{{ (["trashed = false"] + terms).join(" and ") }}'
            fields: nextPageToken,files({{ fields }})
      responses:
        '200':
          description: The files.
          content:
            application/json:
              schema:
                items: &file
                  properties:
                    id: {type: string}
                    name: {type: string}
                    mimeType: {type: string}
                    size: {type: string}
                    modifiedTime: {type: string}
                    webViewLink: {type: string}
    post:
      operationId: create_folder
      summary: Create a folder
      tags: [make, new]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [name]
              properties:
                name: {type: string}
                folder: &parent {type: string, description: 'The folder to put it in: its address, or its id.'}
      x-stepwell:
        let: *names
        send:
          url: /drive/v3/files?supportsAllDrives=true&fields={{ fields }}
          json:
            name: '{{ body.name }}'
            mimeType: application/vnd.google-apps.folder
            parents: &parents ['{{ folder == "" ? "root" : folder }}']
      responses: &one
        '200':
          description: What Drive has.
          content: {application/json: {schema: *file}}
  /drive/v3/files/{file}:
    parameters: &which
      - {name: file, in: path, description: 'Its address, or its id.', schema: {type: string}}
    get:
      operationId: download_file
      summary: Download a file
      tags: [get, read]
      x-stepwell:
        let: *names
        look_up:
          about: /drive/v3/files/{{ id }}?supportsAllDrives=true&fields=name,mimeType
        send:
          url: /drive/v3/files/{{ id }}?supportsAllDrives=true
          query:
            alt: >-
              {{ about.mimeType.startsWith("application/vnd.google-apps.")
              ? refuse(about.name + " is one of Google’s own kinds, and has no file. Use export_file.") : "media" }}
        give: '{{ type(reply) == map && "$file" in reply ? merge(reply, {"name": about.name}) : reply }}'
      responses: &content
        '200':
          description: The file, or its text.
          content: {'*/*': {schema: {type: string, format: binary}}}
  /drive/v3/files/{file}/export:
    parameters: *which
    get:
      operationId: export_file
      summary: Export a Doc, a Sheet or Slides
      tags: [download, convert, pdf, read, document]
      parameters:
        - {name: as, in: query, required: true, schema: {type: string, enum: [pdf, txt, md, csv, docx, xlsx, pptx]}}
      x-stepwell:
        let:
          <<: *names
          types:
            pdf: application/pdf
            txt: text/plain
            md: text/markdown
            csv: text/csv
            docx: application/vnd.openxmlformats-officedocument.wordprocessingml.document
            xlsx: application/vnd.openxmlformats-officedocument.spreadsheetml.sheet
            pptx: application/vnd.openxmlformats-officedocument.presentationml.presentation
        look_up:
          about: /drive/v3/files/{{ id }}?supportsAllDrives=true&fields=name
        send:
          url: /drive/v3/files/{{ id }}/export?mimeType={{ types[args["as"]] }}
        give: '{{ type(reply) == map && "$file" in reply ? merge(reply, {"name": about.name + "." + args["as"]}) : reply }}'
      responses: *content
  /upload/drive/v3/files:
    post:
      operationId: upload_file
      summary: Upload a file
      tags: [save, create]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              required: [file]
              properties:
                file: {type: string, format: binary}
                name: {type: string, description: 'Left out, it keeps its own.'}
                folder: *parent
      x-stepwell:
        let: *names
        send:
          url: /upload/drive/v3/files?uploadType=multipart&supportsAllDrives=true&fields={{ fields }}
          related:
            - name: >-
                {{ !isEmpty(body.?name) ? body.name : type(body.file) == map ? body.file.name
                : body.file.startsWith("{\"$file\"") ? fromJson(body.file).name : refuse("A text needs a name to be uploaded.") }}
              parents: *parents
            - '{{ body.file }}'
      responses: *one
