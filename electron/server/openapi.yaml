openapi: 3.1.0
info:
  title: Stepwell
  version: "1"
  description: >-
    Starts and watches workflows' runs, takes webhooks, and shows and answers tasks.
    It listens on loopback alone, and refuses a request whose Host or Origin header names another place.
  license: { name: MIT, identifier: MIT }
servers:
  - url: http://127.0.0.1:7837
security:
  - token: []

paths:
  /v1/openapi.json:
    get:
      operationId: GetDescription
      summary: This description, with the server's real address
      responses:
        "200":
          description: An OpenAPI document.
          content: { application/json: { schema: { type: object } } }
        default: { $ref: "#/components/responses/Fault" }

  /v1/workflows:
    get:
      operationId: ListWorkflows
      summary: The workspace's workflows
      parameters:
        - $ref: "#/components/parameters/workspace"
      responses:
        "200":
          description: By name.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Workflow" } }
        default: { $ref: "#/components/responses/Fault" }

  /v1/runs:
    get:
      operationId: ListRuns
      summary: The workspace's runs
      parameters:
        - $ref: "#/components/parameters/workspace"
        - { name: workflow, in: query, description: Only this workflow's., schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, minimum: 0, default: 100 } }
      responses:
        "200":
          description: Receipts without their steps, newest first.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Run" } }
        default: { $ref: "#/components/responses/Fault" }
    post:
      operationId: StartRun
      summary: Start a run, with the workspace's usual permissions
      parameters:
        - name: Idempotency-Key
          in: header
          description: The same request with the same key starts nothing, and gives the earlier run.
          schema: { type: string }
        - $ref: "#/components/parameters/workspace"
        - $ref: "#/components/parameters/wait"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [workflow]
              additionalProperties: false
              properties:
                workflow: { type: string, description: Its name. }
                input: { type: string, default: "", description: The text that its first steps get. }
                inputs: { type: object, description: Its typed inputs. }
                cluster: { type: boolean, description: Runs it on the workspace's cluster. }
      responses:
        "200": { $ref: "#/components/responses/Receipt" }
        "202": { $ref: "#/components/responses/Going" }
        default: { $ref: "#/components/responses/Fault" }

  /v1/runs/{run}:
    get:
      operationId: GetRun
      summary: A run's receipt
      parameters:
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/wait"
      responses:
        "200": { $ref: "#/components/responses/Receipt" }
        default: { $ref: "#/components/responses/Fault" }

  /v1/runs/{run}/events:
    get:
      operationId: WatchRun
      summary: A run's events, from its start to its end
      parameters:
        - $ref: "#/components/parameters/run"
        - name: Last-Event-ID
          in: header
          description: Leaves out the events up to this one.
          schema: { type: integer, minimum: 0 }
      responses:
        "200":
          description: >-
            Server-sent events. Each unnamed one has an id, and an Event as its data.
            The last is named `receipt`, and has the Receipt.
          content: { text/event-stream: { schema: { type: string } } }
        default: { $ref: "#/components/responses/Fault" }

  /v1/runs/{run}/files/{hash}:
    get:
      operationId: GetFile
      summary: The bytes of a file that a run was given or made
      parameters:
        - $ref: "#/components/parameters/run"
        - { name: hash, in: path, required: true, description: The file's `$file`., schema: { type: string } }
      responses:
        "200":
          description: The file.
          content: { application/octet-stream: {} }
        default: { $ref: "#/components/responses/Fault" }

  /v1/files:
    post:
      operationId: UploadFile
      summary: Hand in a file of up to 500 MB, for a run that starts within a day
      parameters:
        - { name: name, in: query, required: true, description: Such as scan.png., schema: { type: string } }
      requestBody:
        required: true
        content: { "*/*": {} }
      responses:
        "201":
          description: The value to give to an input of the type file.
          content:
            application/json:
              schema:
                type: object
                required: [$file, name, type, size]
                properties:
                  $file: { type: string, description: The SHA-256 of its bytes. }
                  name: { type: string }
                  type: { type: string }
                  size: { type: integer }
        default: { $ref: "#/components/responses/Fault" }

  /v1/runs/{run}/stop:
    post:
      operationId: StopRun
      summary: Stop a run, wherever it runs
      description: A run that has ended stays as it is. It is still running only if its process was silent for 10 seconds.
      parameters:
        - $ref: "#/components/parameters/run"
      responses:
        "200": { $ref: "#/components/responses/Receipt" }
        default: { $ref: "#/components/responses/Fault" }

  /v1/webhooks/{worker}:
    post:
      operationId: SendWebhook
      summary: Start a worker's workflow, with the worker's permissions and limits
      parameters:
        - { name: worker, in: path, required: true, schema: { type: string } }
        - name: Idempotency-Key
          in: header
          description: A request with a key that this worker has had starts nothing, and gives that key's run.
          schema: { type: string }
        - $ref: "#/components/parameters/workspace"
        - $ref: "#/components/parameters/wait"
      requestBody:
        description: Any text, which becomes the run's input, and its data if it is JSON. What claims to be JSON has to be.
        content:
          application/json: { schema: {} }
          "*/*": { schema: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/Receipt" }
        "202": { $ref: "#/components/responses/Going" }
        default: { $ref: "#/components/responses/Fault" }

  /v1/tasks:
    get:
      operationId: ListHumanTasks
      summary: The workspace's open tasks
      parameters:
        - $ref: "#/components/parameters/workspace"
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Task" } }
        default: { $ref: "#/components/responses/Fault" }

  /v1/tasks/watch:
    get:
      operationId: WatchHumanTasks
      summary: The workspace's open tasks, as A2UI surfaces
      parameters:
        - $ref: "#/components/parameters/workspace"
      responses:
        "200":
          description: >-
            Server-sent events, each with one A2UI v0.9 message of the basic catalog as its data. A task is a surface
            with the task's id, which is deleted when the task is answered or withdrawn.
          content: { text/event-stream: { schema: { type: string } } }
        default: { $ref: "#/components/responses/Fault" }

  /v1/tasks/answer:
    post:
      operationId: AnswerHumanTask
      summary: Answer a task with A2UI's action message
      description: The answer is checked against the task's form, as in the app. The first valid one wins.
      parameters:
        - $ref: "#/components/parameters/wait"
        - name: as_started
          in: query
          description: If the workflow has changed since the run started, go on with it as it was.
          schema: { type: boolean, default: false }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ActionMessage" }
      responses:
        "200": { $ref: "#/components/responses/Receipt" }
        "202": { $ref: "#/components/responses/Going" }
        default: { $ref: "#/components/responses/Fault" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer, description: "From Settings, or from `stepwell token`." }

  parameters:
    run: { name: run, in: path, required: true, schema: { type: string } }
    workspace:
      name: workspace
      in: query
      description: The whole path of a folder that Stepwell has opened or run in. By default, the one that is open or served.
      schema: { type: string }
    wait:
      name: wait
      in: query
      description: Reply with the receipt, once the run has ended or is waiting for a person or a time.
      schema: { type: boolean, default: false }

  responses:
    Going:
      description: The run is stored and under way.
      headers:
        Location: { description: The path of its receipt., schema: { type: string } }
      content:
        application/json:
          schema: { type: object, required: [run], properties: { run: { type: string } } }
    Receipt:
      description: The run as far as it has got.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Receipt" }
    Fault:
      description: |
        With a 4xx, nothing was started or changed.

        - 400: the body or a parameter cannot be read
        - 401: the token is missing or wrong
        - 403: another Host or Origin
        - 404: no such route, workspace, workflow, webhook, run, file or open task
        - 409: the worker is off, or the task's workflow has changed
        - 413: the body passes 5 MB, or a file 500 MB
        - 415: the Content-Encoding is none of gzip, deflate, br and zstd
        - 422: understood but refused, as for a workflow with errors, or values that do not fit
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Fault" }

  schemas:
    Fault:
      type: object
      required: [error]
      properties:
        error: { type: string }
        faults:
          description: For an answer that its form refuses.
          type: array
          items:
            type: object
            required: [component, message]
            properties:
              component: { type: [string, "null"], description: The id of the field at fault. }
              path: { type: string, description: "Its row's place in the data, in a list." }
              message: { type: string }

    Workflow:
      type: object
      required: [workflow, title, description, inputs, effects, errors]
      properties:
        workflow: { type: string }
        title: { type: [string, "null"] }
        description: { type: [string, "null"] }
        inputs: { type: object, description: The JSON Schema of its typed inputs. }
        effects: { type: array, items: { type: string } }
        errors: { type: array, items: { type: string }, description: Why it cannot run. }

    Usage:
      type: object
      required: [input, output, cached, cost_usd]
      properties:
        input: { type: number }
        output: { type: number }
        cached: { type: number }
        cost_usd: { type: [number, "null"] }
        cost_at_least_usd: { type: number, description: "Where cost_usd is null, what the calls of known price cost." }
        estimated: { type: boolean, description: "Set if a provider gave no token count." }

    Run:
      type: object
      required:
        [
          run,
          workflow,
          workspace,
          subject,
          status,
          origin,
          input,
          inputs,
          output,
          data,
          error,
          started,
          ended,
          usage,
          tasks,
        ]
      properties:
        run: { type: string }
        workflow: { type: string }
        workspace: { type: string }
        subject: { type: string, description: A few words that tell it from other runs. }
        trial: { const: true, description: "It saved, sent and remembered nothing." }
        undone: { enum: [wholly, partly], description: Its files have been put back. }
        status: { enum: [running, waiting, done, failed, stopped, rejected] }
        failed_items: { type: integer, description: Set where it has got past some. }
        warnings: { type: integer }
        trouble:
          type: object
          description: Why it failed, or else the first failed item or warning.
          properties:
            code: { type: string }
            step: { type: [string, "null"] }
            title: { type: [string, "null"] }
            reason: { type: string }
        cluster:
          {
            type: object,
            description: "For a cluster's run: its phase, its runner, and a note on why it is not moving.",
          }
        origin: { type: string }
        input: { type: string }
        inputs: { type: object }
        output: { type: string }
        data: {}
        error: { type: [string, "null"] }
        mode: { type: string }
        mode_reason: { type: string }
        started: { type: string, format: date-time }
        ended: { type: [string, "null"], format: date-time }
        usage: { $ref: "#/components/schemas/Usage" }
        tasks: { type: array, items: { $ref: "#/components/schemas/Task" } }

    Receipt:
      allOf:
        - $ref: "#/components/schemas/Run"
        - type: object
          required: [steps, events]
          properties:
            steps: { type: array, items: { $ref: "#/components/schemas/Step" } }
            events: { type: array, items: { $ref: "#/components/schemas/Event" } }

    Step:
      type: object
      required: [id, title, type, status, started, ended, attempts, input, output, data, error, usage]
      properties:
        id: { type: string }
        title: { type: string }
        type: { type: string }
        status: { enum: [pending, running, waiting, done, failed, skipped, stopped] }
        started: { type: [string, "null"], format: date-time }
        ended: { type: [string, "null"], format: date-time }
        attempts: { type: integer }
        input: { type: [string, "null"] }
        output: { type: string }
        data: {}
        error: { type: [string, "null"] }
        usage: { $ref: "#/components/schemas/Usage" }
        items: { type: array, items: { $ref: "#/components/schemas/Step" } }

    Event:
      type: object
      required: [time, step, type, message]
      properties:
        time: { type: string, format: date-time }
        step: { type: [string, "null"] }
        type: { type: string }
        message: { type: string }

    Task:
      type: object
      required: [id, run, workflow, subject, step, items, kind, title, note, details, deadline, messages]
      properties:
        id: { type: string }
        run: { type: string }
        workflow: { type: string }
        subject: { type: string, description: "Its run's, after the item that it is for." }
        step: { type: [string, "null"] }
        items:
          type: array
          items: { type: integer, minimum: 1 }
          description: Which item it is for in each list that it lies in, the outermost first.
        kind: { enum: [form, approval, interrupted, changed, missing, sign_in, budget] }
        title: { type: string }
        note: { type: [string, "null"] }
        details:
          type: array
          items:
            type: object
            required: [label, text]
            properties: { label: { type: string }, text: { type: string }, format: { const: diff } }
        deadline: { type: [string, "null"], format: date-time }
        messages: { type: array, items: { type: object }, description: The A2UI messages that draw its form. }

    ActionMessage:
      type: object
      required: [version, action]
      additionalProperties: false
      properties:
        version: { enum: [v0.9, v0.9.1] }
        action:
          type: object
          required: [name, surfaceId]
          properties:
            name: { type: string, description: The button's action. }
            surfaceId: { type: string, description: The task's id. }
            sourceComponentId: { type: string, description: The button's id. }
            timestamp: { type: string, format: date-time }
            context:
              type: object
              description: The button's context. Any other key sets the field of that name.
        metadata:
          type: object
          properties:
            a2uiClientDataModel:
              description: The client's data model, which holds the form's values.
              type: object
              required: [surfaces]
              properties:
                surfaces: { type: object, additionalProperties: { type: object } }
