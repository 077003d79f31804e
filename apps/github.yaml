openapi: 3.1.0
info: {title: GitHub, summary: Issues and pull requests., version: '1'}

x-app:
  icon: GitPullRequest
  connection:
    base_url: https://api.github.com
    test: /user
    headers: {Accept: application/vnd.github+json, X-GitHub-Api-Version: '2022-11-28'}
    auth: {type: bearer}
  guide:
    - At https://github.com/settings/personal-access-tokens/new make a fine-grained token, for the repositories that it should reach.
    - Under Permissions, give it Issues (read and write), Pull requests (read) and Contents (read).
    - Copy the token, which begins with `github_pat_`.
  notes:
    - A body is stored as it is. GitHub shows it as Markdown, and notifies each `@name` in it.
    - '`list_issues` leaves out pull requests, which GitHub counts as issues.'
    - For GitHub Enterprise Server, set `base_url` to `https://<host>/api/v3`. For any other operation, connect to GitHub's whole description.
  tested: A validating mock of GitHub's own description.

paths:
  /repos/{owner}/{repo}/issues:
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
                labels: &names {items: {type: string}}
                assignees: *names
      responses: &one
        '200':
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
                  user: &user {additionalProperties: true, properties: {login: {type: string}}}
                  labels: &labels {items: {additionalProperties: true, properties: {name: {type: string}}}}
    get:
      operationId: list_issues
      summary: List issues
      tags: [find, tickets]
      parameters:
        - &state {name: state, in: query, description: 'Left out, the open ones.', schema: {type: string, enum: [open, closed, all]}}
        - {name: labels, in: query, explode: false, description: Only those that have all of these., schema: *names}
        - {name: assignee, in: query, schema: {type: string}}
        - {name: since, in: query, description: 'Only those changed since a time, such as 2027-01-31T09:00:00Z.', schema: {type: string, format: date-time}}
      x-pages: {type: link}
      x-stepwell:
        filters: [labels, assignee]
        send: &many {query: {per_page: 100}}
        give: '{{ reply.filter(one, !has(one.pull_request)) }}'
      responses: &issues
        '200':
          description: The latest comes first.
          content: {application/json: {schema: {items: *issue}}}
  /repos/{owner}/{repo}/issues/{number}:
    parameters: &which
      - *owner
      - *repo
      - {name: number, in: path, description: Of the issue or pull request., schema: {type: integer}}
    get:
      operationId: get_issue
      summary: Get an issue
      tags: [read]
      responses: *one
    patch:
      operationId: update_issue
      summary: Change or close an issue
      description: Labels and assignees that are given take the place of those that it has.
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
  /repos/{owner}/{repo}/issues/{number}/comments:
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
  /repos/{owner}/{repo}/issues/{number}/labels:
    parameters: *which
    post:
      operationId: add_labels
      summary: Add labels to an issue
      tags: [tag, triage]
      requestBody:
        required: true
        content: {application/json: {schema: {required: [labels], properties: {labels: *names}}}}
      responses:
        '200':
          description: All of its labels.
          content: {application/json: {schema: *labels}}
  /repos/{owner}/{repo}/pulls:
    parameters: [*owner, *repo]
    get:
      operationId: list_pull_requests
      summary: List pull requests
      tags: [find, pr, review]
      parameters: [*state]
      x-pages: {type: link}
      x-stepwell: {send: *many}
      responses: *issues
  /repos/{owner}/{repo}/releases/latest:
    parameters: [*owner, *repo]
    get:
      operationId: get_latest_release
      summary: Get the latest release
      tags: [version]
      responses:
        '200':
          description: The release.
          content:
            application/json:
              schema:
                additionalProperties: true
                properties:
                  tag_name: {type: string}
                  name: {type: string}
                  body: {type: string}
                  html_url: {type: string}
                  published_at: {type: string}
                  author: *user
