openapi: 3.1.0
info: {title: Google Calendar, summary: 'List, create and change events.', version: '1'}

x-app:
  icon: CalendarDays
  connection:
    base_url: https://www.googleapis.com/calendar/v3
    test: /users/me/calendarList?maxResults=1
    auth:
      type: oauth2
      grant: code
      authorization_url: https://accounts.google.com/o/oauth2/v2/auth
      token_url: https://oauth2.googleapis.com/token
      scopes: [https://www.googleapis.com/auth/calendar.events, https://www.googleapis.com/auth/calendar.calendarlist.readonly]
      # Without these Google gives no refresh token, or gives one only the first time.
      parameters: {access_type: offline, prompt: consent}
  guide:
    - At https://console.cloud.google.com make a project. Under APIs & Services › Library, enable the Google Calendar API.
    - Under Google Auth Platform, name the app. Choose the audience Internal if you can. Otherwise choose External and press Publish app, or your sign-in ends every 7 days.
    - Under Clients, create a client of the type Desktop app, and copy its id and its secret. One client serves all of Google's apps.
    - When you sign in, Google may warn that it has not verified the app. It is your own, so go on under Advanced.
  notes:
    - A time with no zone is this computer's. A day alone makes an all-day event, whose `end` is its last day.
    - An event that repeats is listed once for each time.
    - Guests get a mail only with `notify`.
  tested: A validating mock of APIs.guru's conversion of Google's own description. Not Google's sign-in.

paths:
  /calendars/{calendar}/events:
    parameters:
      - &calendar
        name: calendar
        in: path
        description: Its id, which is primary for your own.
        schema: {type: string, default: primary}
    get:
      operationId: list_events
      summary: List events
      tags: [find, search, agenda, meetings]
      parameters:
        - {name: from, in: query, required: true, description: 'A day or a time, such as 2027-01-31T09:00.', schema: {type: string}}
        - {name: to, in: query, required: true, description: 'The last day, or a time.', schema: {type: string}}
        - {name: words, in: query, description: Only those with these words in them., schema: {type: string}}
      x-pages: {type: cursor, parameter: pageToken, next: nextPageToken, items: items}
      x-stepwell:
        filters: [words]
        let: &names
          day: '^\d{4}-\d\d-\d\d$'
          events: >-
            {{ [reply].flatten().map(one, {"id": one.id, "title": one.?summary.orValue(""),
            "start": one.?start.dateTime.or(one.?start.date).orValue(null),
            "end": one.?end.date.optMap(last, formatTime(timestamp(last + "T00:00:00Z") - duration("24h"), "yyyy-MM-dd", "UTC"))
            .or(one.?end.dateTime).orValue(null),
            "location": one.?location.orValue(""), "description": one.?description.orValue(""),
            "guests": one.?attendees.orValue([]).map(guest, guest.?email.orValue("")), "url": one.?htmlLink.orValue("")}) }}
          # Google's all-day event ends on the day after.
          when: >-
            {{ isEmpty(body.?start) && isEmpty(body.?end) ? {}
            : isEmpty(body.?start) ? refuse("Give the start together with the end.")
            : body.start.matches(day) && (isEmpty(body.?end) || body.end.matches(day))
            ? {"start": {"date": body.start}, "end": {"date": formatTime(
            timestamp((isEmpty(body.?end) ? body.start : body.end) + "T00:00:00Z") + duration("24h"), "yyyy-MM-dd", "UTC")}}
            : isEmpty(body.?end) || body.start.matches(day) || body.end.matches(day)
            ? refuse("Give a start and an end that are both times, or else days for an all-day event.")
            : {"start": {"dateTime": instant(body.start)}, "end": {"dateTime": instant(body.end)}} }}
          # Google reads a description as HTML.
          event: >-
            {{ merge(when, {?"summary": body.?title, ?"location": body.?location,
            ?"description": body.?description.optMap(text, text.contains("<")
            ? text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") : text),
            ?"attendees": body.?guests.optMap(all, all.map(email, {"email": email}))}) }}
          updates: '{{ args.?notify.orValue(false) ? "all" : null }}'
        send:
          url: /calendars/{{ args.calendar }}/events?singleEvents=true&orderBy=startTime&maxResults=2500&fields=items,nextPageToken
          query:
            timeMin: '{{ instant(args.from) }}'
            timeMax: '{{ instant(args.to.matches(day) ? args.to + "T23:59:59" : args.to) }}'
            q: '{{ args.?words.orValue(null) }}'
        give: '{{ events }}'
      responses:
        '200':
          description: The events, earliest first.
          content:
            application/json:
              schema:
                items: &event
                  properties:
                    id: {type: string}
                    title: {type: string}
                    start: {type: string}
                    end: {type: string}
                    location: {type: string}
                    description: {type: string}
                    guests: {items: {type: string}}
                    url: {type: string}
    post:
      operationId: create_event
      summary: Create an event
      tags: [add, schedule, meeting, book]
      parameters:
        - &notify {name: notify, in: query, description: Send the guests a mail., schema: {type: boolean}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [title, start]
              properties: &fields
                title: {type: string}
                start: {type: string, description: 'A time such as 2027-01-31T09:00, or a day for an all-day event.'}
                end: {type: string, description: 'A time, or the last day.'}
                location: {type: string}
                description: {type: string}
                guests: {items: {type: string}, description: The email addresses of all of them.}
      x-stepwell:
        let: *names
        send:
          url: /calendars/{{ args.calendar }}/events
          query: &updates {sendUpdates: '{{ updates }}'}
          json: '{{ event }}'
        give: '{{ events[0] }}'
      responses: &one
        '200':
          description: The event.
          content: {application/json: {schema: *event}}
  /calendars/{calendar}/events/{event}:
    parameters:
      - *calendar
      - {name: event, in: path, description: Its id., schema: {type: string}}
      - *notify
    patch:
      operationId: update_event
      summary: Change an event
      tags: [update, move, edit]
      requestBody:
        required: true
        content: {application/json: {schema: {properties: *fields}}}
      x-stepwell:
        let: *names
        send:
          url: /calendars/{{ args.calendar }}/events/{{ args.event }}
          query: *updates
          json: '{{ event }}'
        give: '{{ events[0] }}'
      responses: *one
    delete:
      operationId: delete_event
      summary: Delete an event
      tags: [cancel, remove]
      x-stepwell:
        let: *names
        send:
          url: /calendars/{{ args.calendar }}/events/{{ args.event }}
          query: *updates
      responses: {'204': {description: It is deleted.}}
  /users/me/calendarList?fields=items,nextPageToken:
    get:
      operationId: list_calendars
      summary: List the calendars
      x-pages: {type: cursor, parameter: pageToken, next: nextPageToken, items: items}
      x-stepwell: {}
      responses:
        '200':
          description: The calendars.
          content:
            application/json:
              schema:
                items:
                  additionalProperties: true
                  properties: {id: {type: string}, summary: {type: string}, timeZone: {type: string}}
