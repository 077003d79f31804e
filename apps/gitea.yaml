openapi: 3.1.0
info: {title: Gitea, summary: Issues on your own server., version: '1'}

x-app:
  icon: GitPullRequest
  connection:
    test: /api/v1/user
    auth: {type: bearer}
  guide:
    - As the address, give that of your Gitea's front page, such as `https://git.example.com`.
    - There, under Settings › Applications, generate a token that may read and write `issue`, and read `user`.
  notes:
    - A body is stored as it is. Gitea shows it as Markdown, and notifies each `@name` in it.
    - For any other operation, connect to the server's whole description, at `/swagger.v1.json`.
  tested: A real Gitea.

paths:
  /api/v1/repos/{owner}/{repo}/issues:
    parameters:
      - &owner {name: owner, in: path, description: The person or organization., schema: {type: string}}
      - &repo {name: repo, in: path, description: "The repository's name.", schema: {type: string}}
    post:
      operationId: create_issue
      summary: Create an issue
      tags: [open, new, file, ticket, bug]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [title]
              properties: &fields
                title: {type: string}
                body: &markdown {type: string, description: In Markdown.}
                assignees: {items: {type: string}}
      responses: &one
        '201':
          description: The issue.
          content:
            application/json:
              schema: &issue
                additionalProperties: true
                properties:
                  number: {type: integer}
                  title: {type: string}
                  body: {type: string}
                  state: {type: string}
                  html_url: {type: string}
                  created_at: {type: string}
                  updated_at: {type: string}
    get:
      operationId: list_issues
      summary: List issues
      tags: [find, tickets]
      parameters:
        - {name: state, in: query, description: 'Left out, the open ones.', schema: {type: string, enum: [open, closed, all]}}
      x-pages: {type: link}
      x-stepwell:
        send: {query: {type: issues, limit: 50}}
      responses:
        '200':
          description: The latest comes first. Pull requests are left out.
          content: {application/json: {schema: {items: *issue}}}
  /api/v1/repos/{owner}/{repo}/issues/{number}:
    parameters: &which
      - *owner
      - *repo
      - {name: number, in: path, description: Of the issue or pull request., schema: {type: integer}}
    patch:
      operationId: update_issue
      summary: Change or close an issue
      tags: [update, edit, reopen]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              properties:
                <<: *fields
                state: {type: string, enum: [open, closed]}
      responses: *one
  /api/v1/repos/{owner}/{repo}/issues/{number}/comments:
    parameters: *which
    post:
      operationId: add_comment
      summary: Comment on an issue or a pull request
      tags: [add, reply]
      requestBody:
        required: true
        content: {application/json: {schema: {required: [body], properties: {body: *markdown}}}}
      responses:
        '201':
          description: The comment.
          content:
            application/json:
              schema: {additionalProperties: true, properties: {id: {type: integer}, html_url: {type: string}}}
